#include "engine/devices.hpp"
#include "engine/run/access_findings.hpp"
#include "engine/run/binding.hpp"
#include "engine/run/loop_limit.hpp"
#include "engine/run/output_judge.hpp"
#include "engine/run/piglit_conditions.hpp"
#include "engine/run/target_limits.hpp"
#include "engine/stages.hpp"
#include "support/hash.hpp"
#include "values/npy_file.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// The driver refused the program; the message is its log.
class BuildRefused : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A check's id as the name of a folder. The hash keeps apart the ids that differ only in what is replaced.
std::string folder_name(const std::string& id) {
    std::string name = id.substr(id.find(':') + 1);
    std::ranges::replace_if(
        name, [](char c) { return !is_identifier_character(c) && !contains(".-=@,", std::string(1, c)); }, '_');
    return fmt::format("{}-{:.6}", name.substr(name.size() - std::min<std::size_t>(name.size(), 200)), hash_of(id));
}

/// One case on one device.
class CaseCheck {
public:
    CaseCheck(const Job& job, const PreparedProgram& program, const BoundCase& bound, Workbench& bench, Check& check)
        : program_(program), bound_(bound), bench_(bench), check_(check), judge_(job, program, bound, bench) {}

    void run() {
        Strings ways = bench_.settings().transfers.empty() ? bound_.stated->transfers : bench_.settings().transfers;
        if (ways.empty())
            ways = {name_of(TransferWay::copy)};
        check_.run.emplace();
        for (const std::string& way : ways) {
            // The first run is alone under the timeout, so that repeats cannot turn a slow kernel into a failure.
            std::vector<Finding> findings = run_with(transfer_named(way), 0);
            if (findings.empty() && bench_.settings().repeats > 0) {
                check_.run->times.pop_back();
                findings = run_with(transfer_named(way), static_cast<int>(bench_.settings().repeats));
            }
            if (findings.empty())
                continue;
            // The kernel may have damaged the worker's heap.
            worker().retire();
            for (Finding& finding : findings) {
                if (way != ways.front())
                    finding.message += fmt::format("; this is with the transfer '{}', and '{}' passes", way, ways[0]);
            }
            append(check_.findings, findings);
            return;
        }
    }

private:
    Worker& worker() const { return bench_.device_worker(program_.device.driver); }

    CaseRun launch(const RunOptions& options) {
        CaseRun run = run_case(bound_, program_, options, bench_);
        if (!run.answer.build_error.empty())
            throw BuildRefused(run.answer.build_log);
        constexpr std::size_t kept = 16 << 10;
        check_.log = worker().output() + run.answer.simulator_log.substr(0, kept);
        return run;
    }

    std::vector<Finding> run_with(TransferWay way, int repeats) {
        RunOptions options{way, repeats, Poison::first,
                           bound_.stated->judge || !bench_.settings().save_outputs.empty()};
        std::optional<CaseRun> run = launch(options);
        std::vector<Finding> findings = access_findings(bound_, program_, *run);
        if (run->answer.was_stopped)
            return findings;
        record(*run);
        OutputJudge::Verdict verdict = judge_.judge(*run, options.poison);
        const bool passes = findings.empty() && verdict.findings.empty();
        const OutputJudge::Suspects suspects = passes ? judge_.suspects(*run, options.poison) : OutputJudge::Suspects();
        run.reset();
        if (!suspects.empty()) {
            options.repeats = 0;
            options.poison = Poison::second;
            run = launch(options);
            verdict = judge_.judge(*run, options.poison);
            if (verdict.findings.empty())
                judge_.convict(suspects, judge_.suspects(*run, options.poison), verdict);
        }
        if (findings.empty() && !verdict.findings.empty() && meets_loop_limit(bound_, program_, bench_))
            throw Skipped("the driver ends a work-item's loops after 65,535 iterations, and this kernel needs more");
        check_.run->outputs = std::move(verdict.reports);
        append(findings, verdict.findings);
        return findings;
    }

    void record(const CaseRun& run) {
        check_.run->times.push_back(run.answer.times);
        if (run.answer.shares_host_memory)
            check_.run->shares_host_memory = run.answer.shares_host_memory;
        const std::string& folder = bench_.settings().save_outputs;
        for (const auto& [name, index] : folder.empty() ? decltype(bound_.names)() : bound_.names) {
            const Variable& variable = bound_.variables[index];
            if (variable.role == Variable::Role::buffer &&
                bound_.variables[variable.parent.value_or(index)].is_written) {
                save_npy(fs::path(folder) / folder_name(check_.id) / (replace_all(name, "/", "_") + ".npy"),
                         run.bytes_of(bound_, index, run.checkpoints.back()), variable.type);
            }
        }
    }

    const PreparedProgram& program_;
    const BoundCase& bound_;
    Workbench& bench_;
    Check& check_;
    OutputJudge judge_;
};

void require_build(const Case& test_case, const PreparedProgram& program, Workbench& bench) {
    const ScriptAnswer answer = run_case({&test_case}, program, {}, bench).answer;
    if (!answer.build_error.empty())
        throw BuildRefused(answer.build_log);
}

/// Said before the inputs are made, which would take long.
void require_room(const BoundCase& bound, const Device& device) {
    for (const Variable& variable : bound.variables) {
        if (variable.role == Variable::Role::buffer && variable.size > device.max_allocation) {
            throw Skipped(fmt::format("'{}' has {} bytes, and the device allows {} in one buffer", variable.name,
                                      variable.size, device.max_allocation));
        }
    }
}

void check_case(const Job& job, Workbench& bench, Check& check) {
    const Case& test_case = *job.test_case;
    const auto program = prepare_program(*job.program, *job.device, bench);
    if (test_case.steps.empty()) {
        require_build(test_case, *program, bench);
        return;
    }
    if (!program->lacking.empty())
        throw Skipped(fmt::format("the program needs {}, which the device lacks", in_prose(program->lacking)));
    if (!program->error.empty()) {
        // The case is not at fault if Clang lost its kernel.
        require_build(test_case, *program, bench);
        for (const Step& step : test_case.steps) {
            if (std::ranges::count(program->kernels, step.kernel.text, &Signature::name) == 0)
                throw std::runtime_error(
                    fmt::format("Clang finds no signature for {}: {}", step.kernel.text, program->error));
        }
    }
    const BoundCase bound = bind_case(test_case, *program, job.program->variant);
    if (!test_case.piglit)
        check.findings = target_limit_findings(job, bound);
    require_room(bound, *job.device);
    CaseCheck(job, *program, bound, bench, check).run();
}

/// The build stage knows how to turn a refusal into findings.
void explain_refusal(const Job& job, const BuildRefused& refusal, Workbench& bench, Check& check) {
    check.run.reset();
    check.findings.clear();
    if (!job.test_case->piglit || !job.test_case->piglit->build_must_fail)
        build_stage(job, bench, check);
    if (std::ranges::count(check.findings, Severity::error, &Finding::severity) == 0) {
        check.findings.push_back(
            {.rule = "build-error", .place = {job.program->sources.back()}, .message = "the build fails"});
        check.log = refusal.what();
    }
}

void skip_if_asked(const Job& job, const Workbench& bench) {
    if (!job.test_case->skip.empty())
        throw Skipped(job.test_case->skip);
    for (const auto& [selector, reason] : job.test_case->skip_on) {
        if (selects(lower(selector), *job.device, bench.devices()))
            throw Skipped(reason);
    }
}

} // namespace

void run_stage(const Job& planned, Workbench& bench, Check& check) {
    Job job = planned;
    const auto& piglit = job.test_case->piglit;
    try {
        skip_if_asked(job, bench);
        if (piglit)
            job.program = std::make_shared<const Program>(program_for_piglit(*job.program, *piglit, *job.device));
        check_case(job, bench, check);
    } catch (const BuildRefused& refusal) {
        explain_refusal(job, refusal, bench, check);
    } catch (const Skipped& skipped) {
        // A target's limit is exceeded whether or not this device can run the case.
        if (std::ranges::count(check.findings, Severity::error, &Finding::severity) == 0)
            check.status = Status::skip;
        check.reason = skipped.what();
        check.lacks_device = dynamic_cast<const DeviceAbsent*>(&skipped) != nullptr;
        check.run.reset();
        return;
    } catch (const ReferenceFailure& failure) {
        throw WorkerFailure(WorkerFailure::Kind::error, failure.what(), failure.output());
    }
    if (piglit)
        apply_piglit_expectations(*job.test_case, check);
}

} // namespace clport
