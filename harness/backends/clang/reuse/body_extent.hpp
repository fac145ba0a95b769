#pragma once

// Leaving a function's body out without reading its tokens.

#include "backends/clang/parsing/parse.hpp"

#include <optional>

namespace clport {

/// Where a body stands in its file.
struct BodyExtent {
    /// The offsets of its braces, or of the macros that give them.
    OffsetRange braces;
    /// What #if leaves out between them.
    std::vector<OffsetRange> left_out;
};

/// Nothing for a body that has an effect on what follows it, as by a #define, a #pragma or half of an #if.
std::optional<BodyExtent> extent_of_body(const Parse& parse, const clang::FunctionDecl& function);

/// Moves the preprocessor to the closing brace, if it has just read the opening one.
void leap_over(const BodyExtent& body, clang::Preprocessor& preprocessor);

} // namespace clport
