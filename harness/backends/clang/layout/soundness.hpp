#pragma once

#include "backends/clang/parsing/parse.hpp"

namespace clport {

inline constexpr int max_struct_depth = 64;

/// Why Clang's layout of `type` cannot be trusted: an error in it or in a declaration that it depends on. Clang goes on
/// after an error with members dropped or guessed. Empty if there is none; errors elsewhere do not count.
std::string layout_problem(const Parse& parse, clang::QualType type);

/// "file:line: message", with the file's name alone.
std::string describe_error(const Parse& parse, const ClangDiagnostic& error);

} // namespace clport
