#include "stages/run/case_run.hpp"

#include "formats/logs/oclgrind_log.hpp"
#include "ipc/run_script.hpp"

#include <fmt/format.h>

#include <mutex>

namespace clport {
namespace {

using Role = Variable::Role;

class ScriptWriter {
public:
    ScriptWriter(const BoundCase& bound, const RunOptions& options)
        : bound_(bound), options_(options), size_(bound.memory_size), buffers_(bound.variables.size()) {
        script.transfer = options.transfer;
        script.repeats = options.repeats;
        for (std::size_t index = 0; index < bound.variables.size(); ++index)
            add_buffer(index);
        for (const BoundStep& step : bound.steps) {
            if (&step != &bound.steps.back())
                add_launch(step, step.times);
        }
        if (!bound.steps.empty())
            add_last_step(bound.steps.back());
    }

    std::uint64_t memory_size() const { return size_; }

    DeviceScript script;
    std::vector<Checkpoint> checkpoints;
    std::vector<std::size_t> variables;

private:
    void add_buffer(std::size_t index) {
        const Variable& variable = bound_.variables[index];
        if (variable.role != Role::buffer)
            return;
        ScriptBuffer buffer{variable.size, variable.offset, std::nullopt, variable.image, !variable.is_written};
        if (variable.parent) {
            buffer.parent = buffers_[*variable.parent];
            buffer.offset -= bound_.variables[*variable.parent].offset;
        }
        buffers_[index] = script.buffers.size();
        script.buffers.push_back(buffer);
        variables.push_back(index);
    }

    ScriptArgument argument(std::size_t index, const Parameter& parameter) const {
        using Kind = ScriptArgument::Kind;
        static const std::map<Role, Kind> kinds{{Role::value, Kind::value},
                                                {Role::buffer, Kind::buffer},
                                                {Role::local, Kind::local},
                                                {Role::null, Kind::null},
                                                {Role::sampler, Kind::sampler}};
        const Variable& variable = bound_.variables[index];
        const bool is_constant = variable.role == Role::buffer && parameter.kind == ParameterKind::constant;
        return {is_constant ? Kind::constant_buffer : kinds.at(variable.role), variable.offset, variable.size,
                buffers_[index], variable.sampler};
    }

    void rotate(const BoundStep& step, std::uint64_t times) {
        for (std::uint64_t time = 0; !step.rotate.empty() && time < times % step.rotate.size(); ++time) {
            for (std::size_t at = 1; at < step.rotate.size(); ++at)
                std::swap(buffers_[step.rotate[at - 1]], buffers_[step.rotate[at]]);
        }
    }

    void add_launch(const BoundStep& step, std::uint64_t times) {
        ScriptLaunch launch{step.kernel.name, {}, step.global, step.local, step.offset, times};
        for (std::size_t position = 0; position < step.arguments.size(); ++position)
            launch.arguments.push_back(argument(step.arguments[position], step.kernel.parameters[position]));
        for (const std::size_t variable : step.rotate)
            launch.rotate.push_back(buffers_[variable]);
        script.launches.push_back(std::move(launch));
        rotate(step, times - 1);
    }

    void add_last_step(const BoundStep& step) {
        std::uint64_t done = 0;
        for (const std::uint64_t next : checkpoint_steps(bound_)) {
            rotate(step, done > 0 ? 1 : 0);
            add_launch(step, next - done);
            done = next;
            add_reads(next, next == step.times);
        }
    }

    void add_reads(std::uint64_t step, bool is_last) {
        Checkpoint& checkpoint = checkpoints.emplace_back(Checkpoint{step});
        for (const std::size_t index : variables) {
            const Variable& variable = bound_.variables[index];
            const auto needs_it = [&](const BoundExpectation& expectation) {
                return bound_.whole_of(expectation.variable) == index;
            };
            const bool is_wanted =
                (is_last && options_.reads_all) || std::ranges::any_of(bound_.expectations, needs_it);
            if (variable.parent || !variable.is_written || !is_wanted)
                continue;
            // Reading over the inputs saves a third of the memory.
            const bool is_in_place = is_last && options_.repeats == 0 && !options_.keeps_inputs;
            checkpoint.offsets[index] = is_in_place ? variable.offset : take_room(size_, variable.size);
            script.launches.back().reads.push_back({buffers_[index], checkpoint.offsets[index]});
            if (size_ > 2 * max_case_bytes) {
                throw InputError(variable.place, fmt::format("the copies that 'check_every' needs exceed {} GiB",
                                                             max_case_bytes >> 30));
            }
        }
    }

    const BoundCase& bound_;
    const RunOptions& options_;
    std::uint64_t size_;
    /// By variable, the script's buffer that it names at present.
    std::vector<std::size_t> buffers_;
};

void skip_if_simulator_failed(const std::string& log, Worker& worker) {
    for (const SimulatorReport& report : parse_oclgrind_log(log)) {
        if (report.rule.empty()) {
            worker.retire();
            throw Skipped("Oclgrind cannot run this kernel: " + report.message);
        }
    }
}

void write_inputs(const BoundCase& bound, const SharedMemory& memory) {
    for (const Variable& variable : bound.variables) {
        if (variable.contents)
            variable.contents->write(memory.bytes(variable.offset, variable.size));
    }
}

struct GpuTurns {
    std::mutex mutex;
    /// By device.
    std::map<std::string, std::mutex> turns;
};

/// Launches on one GPU take turns, or each would count the others' time against its own timeout. The build needs no
/// turn, so it is made first, and the worker keeps it.
std::unique_lock<std::mutex> turn_to_launch(const DeviceScript& script, const Device& device, Workbench& bench) {
    if (device.type != "gpu" || script.launches.empty())
        return {};
    run_script(bench.device_worker(device.driver), {script.build}, SharedMemory(1), bench.settings().timeout);
    auto& [mutex, turns] = bench.request().shared<GpuTurns>();
    std::unique_lock lock(mutex);
    std::mutex& turn = turns[device.id];
    lock.unlock();
    return std::unique_lock(turn);
}

} // namespace

std::uint64_t offset_at(const Checkpoint& checkpoint, const BoundCase& bound, std::size_t variable) {
    const std::size_t whole = bound.whole_of(variable);
    const auto read = checkpoint.offsets.find(whole);
    const std::uint64_t offset = bound.variables[variable].offset;
    return read == checkpoint.offsets.end() ? offset : read->second + offset - bound.variables[whole].offset;
}

Bytes CaseRun::bytes_of(const BoundCase& bound, std::size_t variable, const Checkpoint& checkpoint) const {
    return memory.bytes(offset_at(checkpoint, bound, variable), bound.variables[variable].size);
}

Bytes CaseRun::slice_of(const BoundCase& bound, const BoundExpectation& expectation,
                        const Checkpoint& checkpoint) const {
    return bytes_of(bound, expectation.variable, checkpoint)
        .subspan(expectation.first * expectation.type.size, expectation.count * expectation.type.size);
}

std::vector<std::uint64_t> checkpoint_steps(const BoundCase& bound) {
    const BoundStep& last = bound.steps.back();
    std::vector<std::uint64_t> steps;
    for (std::uint64_t step = last.check_every; step < last.times; step += last.check_every)
        steps.push_back(step);
    steps.push_back(last.times);
    return steps;
}

std::uint64_t memory_needed(const BoundCase& bound) {
    return ScriptWriter(bound, {}).memory_size();
}

SharedMemory inputs_of(const BoundCase& bound) {
    SharedMemory memory(bound.memory_size);
    write_inputs(bound, memory);
    return memory;
}

ScriptedRun script_case(const BoundCase& bound, const RunOptions& options) {
    ScriptWriter writer(bound, options);
    CaseRun run{SharedMemory(writer.memory_size()), std::move(writer.checkpoints), std::move(writer.variables)};
    write_inputs(bound, run.memory);
    for (const Variable& variable : bound.variables) {
        if (variable.is_whole_buffer() && !variable.contents)
            fill_with_poison(run.memory.bytes(variable.offset, variable.size), options.poison);
    }
    return {std::move(writer.script), std::move(run), writer.memory_size()};
}

CaseRun run_case(const BoundCase& bound, const PreparedProgram& program, const RunOptions& options, Workbench& bench) {
    ScriptedRun scripted = script_case(bound, options);
    scripted.script.build = program.driver.build;
    CaseRun run = std::move(scripted.run);
    Worker& worker = bench.device_worker(program.device.driver);
    try {
        const auto turn = turn_to_launch(scripted.script, program.device, bench);
        run.answer = run_script(worker, scripted.script, run.memory, bench.settings().timeout * (options.repeats + 1));
    } catch (const WorkerFailure& failure) {
        skip_if_simulator_failed(failure.output(), worker);
        throw;
    }
    skip_if_simulator_failed(run.answer.simulator_log, worker);
    if (!run.answer.unsupported.empty())
        throw Skipped(run.answer.unsupported);
    return run;
}

} // namespace clport
