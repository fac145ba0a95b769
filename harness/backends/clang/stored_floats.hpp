#pragma once

#include <clang/AST/Decl.h>

#include <string>

namespace clport {

/// "half", "float" or "double", where all that the kernel and its callees store in global memory is of that type or of
/// its vectors. Empty otherwise.
std::string stored_floats(const clang::FunctionDecl& kernel);

} // namespace clport
