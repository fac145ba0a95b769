#pragma once

// Clang defines CL_VERSION_2_0 and its siblings in every version of the language. Other compilers need not.

#include <clang/Basic/SourceLocation.h>

#include <vector>

namespace clport {

class Parse;

struct VersionMacroUse {
    clang::SourceLocation location;
    /// The macro's value, such as 200.
    int version = 0;
    /// In an #if, an undefined macro is 0. Elsewhere it is an error.
    bool is_in_condition = false;
};

/// Adds to `uses` while the preprocessor runs.
void watch_version_macros(const Parse& parse, std::vector<VersionMacroUse>& uses);

} // namespace clport
