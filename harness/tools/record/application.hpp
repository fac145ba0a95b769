#pragma once

#include "recording/capture.hpp"

namespace clport {

/// Runs `command` under the layer, with our own standard streams, process group and signal mask, and passes on the
/// signals that are sent to us. Gives its status as waitpid does. Throws InputError if it cannot be started. Call it
/// before any thread starts.
int run_application(const Strings& command, const Capture& capture);

/// The exit status that `wait_status` holds. After a signal, ends this process by the same signal instead.
int end_like(int wait_status);

} // namespace clport
