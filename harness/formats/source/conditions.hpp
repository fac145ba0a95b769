#pragma once

// What an #if says of the compiler that it is for.

#include "formats/source/c_tokens.hpp"
#include "support/text.hpp"

#include <optional>
#include <span>

namespace clport {

/// Whether the condition of an #if, #ifdef, #ifndef or #elif holds for every OpenCL compiler, or for none; nothing
/// where that depends on the target or the options. `directive` starts at the name after the `#`.
std::optional<bool> holds_in_opencl(std::span<const CToken> directive);

/// Whether it holds only for an OpenCL compiler, and for none of the host's.
bool holds_only_in_opencl(std::span<const CToken> directive);

} // namespace clport
