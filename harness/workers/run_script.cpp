#include "workers/run_script.hpp"

#include "model/json.hpp"

#include <array>
#include <cstring>

namespace clport {

ScriptAnswer run_script(Worker& worker, const DeviceScript& script, const SharedMemory& memory,
                        double timeout_seconds) {
    const SharedMemory message(sizeof(LastWords));
    try {
        return worker.call("run", script, timeout_seconds, std::array{memory.descriptor(), message.descriptor()});
    } catch (const WorkerFailure&) {
        worker.retire();
        LastWords words;
        std::memcpy(&words, message.bytes(0, sizeof words).data(), sizeof words);
        if (!words.hit_guard || words.byte.buffer >= script.buffers.size())
            throw;
        return {.overruns = {words.byte}, .was_stopped = true};
    }
}

} // namespace clport
