#include "ipc/run_script.hpp"

#include "model/json.hpp"

#include <array>
#include <cstring>

namespace clport {
namespace {

using Cause = LastWords::Cause;

/// What to add to the signal that ended a worker.
std::string explanation(Cause cause, const WorkerFailure& failure) {
    if (cause == Cause::refused_address) {
        return ", at a misaligned or wild address, as when a pointer is cast to a wider type; '--device oclgrind' "
               "names the line";
    }
    if (cause == Cause::stray_access)
        return ", at an access far from every buffer; '--device oclgrind' names the line";
    if (cause == Cause::untold && contains(failure.what(), "SIGSEGV"))
        return ", most likely because private arrays or recursion overflow a work-group's stack";
    return "";
}

} // namespace

ScriptAnswer run_script(Worker& worker, const DeviceScript& script, const SharedMemory& memory,
                        double timeout_seconds) {
    const SharedMemory message(sizeof(LastWords));
    try {
        return worker.call("run", script, timeout_seconds, std::array{memory.descriptor(), message.descriptor()});
    } catch (const WorkerFailure& failure) {
        worker.retire();
        LastWords words;
        std::memcpy(&words, message.bytes(0, sizeof words).data(), sizeof words);
        if (words.cause == Cause::guard && words.byte.buffer < script.buffers.size())
            return {.overruns = {words.byte}, .was_stopped = true};
        throw WorkerFailure(failure.kind(), failure.what() + explanation(words.cause, failure), failure.output());
    }
}

} // namespace clport
