#pragma once

#include "protocol/layout.hpp"

namespace clport {

/// The structs and unions that a kernel takes, or that it or a function that it calls casts a buffer to.
KernelStructs kernel_structs(const Compilation& compilation);

/// The wanted structs in one host file, on each ABI.
HostStructs host_structs(const HostQuestion& question);

} // namespace clport
