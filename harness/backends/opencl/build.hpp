#pragma once

#include "protocol/device_build.hpp"

namespace clport {

/// Builds the program and creates each of its kernels.
BuildAnswer build_and_create_kernels(const DeviceBuild& build);

} // namespace clport
