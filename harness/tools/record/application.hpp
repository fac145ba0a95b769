#pragma once

#include "capture/format/capture.hpp"

namespace clport {

/// Runs `command` under the layer, as run_in_foreground does.
int run_application(const Strings& command, const Capture& capture);

} // namespace clport
