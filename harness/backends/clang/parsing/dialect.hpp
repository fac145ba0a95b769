#pragma once

// Clang, set up as a target.

#include "backends/clang/parsing/parse.hpp"

namespace clport {

/// The version of OpenCL C in which the program is compiled, such as 120; 0 for a language that is not OpenCL C.
int language_version(const Compilation& compilation);

/// Whether the program may use an extension or a 3.0 feature. What is unknown of the target counts as present, if it
/// is standard or the program requires it.
bool may_use(const Compilation& compilation, std::string_view feature);

/// The macros of the language that exist only with doubles, such as M_PI.
const Strings& double_macros();

/// Parses a program as its target would. `prepare` is as in ParseInput.
std::unique_ptr<Parse> parse_program(const Compilation& compilation,
                                     const std::function<void(clang::CompilerInstance&)>& prepare = {});

} // namespace clport
