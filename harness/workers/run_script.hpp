#pragma once

#include "model/device_script.hpp"
#include "workers/shared_memory.hpp"
#include "workers/worker.hpp"

namespace clport {

/// What a device worker leaves, in shared memory of its own, when a kernel touches a guard page and so ends it.
struct LastWords {
    bool hit_guard = false;
    BufferByte byte;
};

/// Has a device worker carry out `script` on the data in `memory`. Throws WorkerFailure, after which the worker is a
/// fresh one.
ScriptAnswer run_script(Worker& worker, const DeviceScript& script, const SharedMemory& memory, double timeout_seconds);

} // namespace clport
