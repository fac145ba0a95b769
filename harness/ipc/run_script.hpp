#pragma once

#include "model/device_script.hpp"
#include "workers/shared_memory.hpp"
#include "workers/worker.hpp"

namespace clport {

/// What a device worker leaves, in shared memory of its own, for the case that a kernel ends it.
struct LastWords {
    enum class Cause {
        /// No launch is under way.
        none,
        /// No handler has run, as when a thread's stack is full.
        untold,
        guard,
        /// The processor refused the address as such, whatever lies there.
        refused_address,
        stray_access
    };

    Cause cause = Cause::none;
    /// Of a guard.
    BufferByte byte;
};

/// Has a device worker carry out `script` on the data in `memory`. Throws WorkerFailure, after which the worker is a
/// fresh one.
ScriptAnswer run_script(Worker& worker, const DeviceScript& script, const SharedMemory& memory, double timeout_seconds);

} // namespace clport
