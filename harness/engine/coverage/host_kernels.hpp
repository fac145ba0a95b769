#pragma once

#include "engine/plan/plan.hpp"

namespace clport {

/// Says better why a kernel in a host's source was not checked, and gives one in a copy the stages of its original.
void explain_host_kernels(std::vector<KernelCoverage>& kernels, const Plan& plan);

} // namespace clport
