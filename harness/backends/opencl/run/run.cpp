#include "backends/opencl/run/run.hpp"

#include "backends/opencl/run/device_memory.hpp"
#include "backends/opencl/run/launcher.hpp"
#include "model/json.hpp"
#include "platform/installation.hpp"

#include <exception>
#include <fstream>
#include <sstream>

namespace clport {
namespace {

/// One pass through a script, on buffers of its own.
class Round {
public:
    Round(const Session& session, const DeviceScript& script, const SharedMemory& memory)
        : session_(session), script_(script), memory_(memory) {}
    Round(const Round&) = delete;
    Round& operator=(const Round&) = delete;
    /// After an error, commands may still be at work in the memory that is about to be freed.
    ~Round() {
        if (std::uncaught_exceptions() > 0)
            session_.queue.finish();
    }

    RoundTimes run(std::vector<Launcher>& launchers, LastWords& last_words, ScriptAnswer& answer) {
        times_.upload.time([&] {
            for (const ScriptBuffer& spec : script_.buffers)
                upload(spec);
        });
        const GuardTrap trap(guarded_memories(), last_words);
        for (std::size_t at = 0; at < launchers.size(); ++at) {
            times_.kernel.time([&] { launchers[at].enqueue(handles_, times_.kernel); });
            // The last reads may overwrite the contents that inspection compares with.
            if (at + 1 == launchers.size())
                inspect(answer);
            times_.download.time([&] {
                for (const ScriptRead& read : script_.launches[at].reads) {
                    const Bytes destination = memory_.bytes(read.offset, script_.buffers.at(read.buffer).size);
                    owners_.at(read.buffer)->download(destination, times_.download);
                }
            });
        }
        require_success(session_.queue.finish(), "clFinish");
        return times_;
    }

private:
    void upload(const ScriptBuffer& spec) {
        const std::size_t index = handles_.size();
        if (spec.parent) {
            handles_.push_back(ranges_.emplace_back(buffers_.at(*spec.parent).range(spec.offset, spec.size))());
            return;
        }
        const Bytes contents = memory_.bytes(spec.offset, spec.size);
        if (spec.image) {
            owners_[index] = &images_.emplace_back(session_, spec, contents, times_.upload);
        } else {
            owners_[index] =
                &buffers_.try_emplace(index, session_, index, script_.transfer, contents, times_.upload).first->second;
        }
        handles_.push_back(owners_[index]->handle());
    }

    std::vector<const GuardedMemory*> guarded_memories() const {
        std::vector<const GuardedMemory*> found;
        for (const auto& [index, buffer] : buffers_) {
            if (buffer.guarded_memory() != nullptr)
                found.push_back(buffer.guarded_memory());
        }
        return found;
    }

    void inspect(ScriptAnswer& answer) {
        for (auto& [index, buffer] : buffers_) {
            if (!answer.shares_host_memory && !script_.buffers[index].is_read_only)
                answer.shares_host_memory = buffer.shares_host_memory();
        }
        for (auto& [index, buffer] : buffers_) {
            if (const auto offset = buffer.overrun())
                answer.overruns.push_back({index, *offset});
            if (const auto offset = script_.buffers[index].is_read_only ? buffer.first_change() : std::nullopt)
                answer.changes.push_back({index, *offset});
        }
    }

    const Session& session_;
    const DeviceScript& script_;
    const SharedMemory& memory_;
    std::map<std::size_t, DeviceBuffer> buffers_;
    std::deque<DeviceImage> images_;
    std::vector<cl::Buffer> ranges_;
    std::map<std::size_t, DeviceMemory*> owners_;
    std::vector<cl_mem> handles_;
    RoundTimes times_;
};

/// What Oclgrind has added to its log since the last call.
std::string take_simulator_log() {
    static std::streamoff taken = 0;
    std::ifstream file(environment("OCLGRIND_LOG"), std::ios::binary);
    std::ostringstream text;
    if (file.seekg(taken))
        text << file.rdbuf();
    taken += std::ssize(text.view());
    return std::move(text).str();
}

void carry_out(const DeviceScript& script, const cl::Program& program, std::span<const Descriptor> descriptors,
               ScriptAnswer& answer) {
    const Session& session = session_for(script.build.device);
    const SharedMemory memory(descriptors[0]);
    const SharedMemory message(descriptors[1]);
    auto& last_words = *reinterpret_cast<LastWords*>(message.bytes(0, sizeof(LastWords)).data());

    std::uint64_t total = 0;
    for (const ScriptBuffer& buffer : script.buffers)
        total += buffer.parent ? 0 : buffer.size;
    require_within(total, session.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE), "bytes of global memory");
    std::vector<Launcher> launchers;
    launchers.reserve(script.launches.size());
    for (const ScriptLaunch& launch : script.launches)
        launchers.emplace_back(session, program, script, launch, memory);

    std::vector<RoundTimes> rounds;
    while (std::ssize(rounds) <= script.repeats && answer.overruns.empty() && answer.changes.empty())
        rounds.push_back(Round(session, script, memory).run(launchers, last_words, answer));
    answer.times = summarize(rounds);
    answer.times.transfer = name_of(script.transfer);
}

} // namespace

Json run_operation(const Json& body, std::span<const Descriptor> descriptors) {
    const auto script = body.get<DeviceScript>();
    const BuiltProgram built = built_program(script.build);
    ScriptAnswer answer;
    if (built.status != CL_SUCCESS) {
        answer.build_error = error_name(built.status);
        answer.build_log = built.log;
    } else if (!script.launches.empty()) {
        try {
            carry_out(script, built.program, descriptors, answer);
        } catch (const Unsupported& lack) {
            answer.unsupported = lack.what();
        }
        answer.simulator_log = take_simulator_log();
    }
    return answer;
}

} // namespace clport
