#pragma once

#include "backends/clang/parsing/parse.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clport {

/// `obstacle_of` says what keeps rules out of a kernel's body; empty if nothing does.
Outline outline_of(const Parse& parse, const Source& source,
                   llvm::function_ref<std::string(const clang::FunctionDecl&)> obstacle_of);

/// Answers the request "outline".
OutlineAnswer outline(const Compilation& compilation);

} // namespace clport
