#pragma once

#include "protocol/signature.hpp"

namespace clport {

/// The kernels of a program, as its target compiles them.
SignatureAnswer signatures(const Compilation& compilation);

} // namespace clport
