#pragma once

// What of a capture goes into the recording.

#include "capture/format/capture.hpp"

#include <functional>

namespace clport {

/// Whether all the kernels that the application launched of a program are excluded, or without launches all that it
/// has.
bool is_excluded(const CapturedProgram& program, const std::vector<CapturedKernel>& launched,
                 const CaptureSettings& settings);

/// Of each kernel's launches, the smallest. `program_of` gives the same for captured programs that are stored as one.
std::vector<CapturedLaunch> smallest_launches(std::vector<CapturedLaunch> launches,
                                              const std::function<std::size_t(const std::string& id)>& program_of);

} // namespace clport
