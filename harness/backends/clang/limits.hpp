#pragma once

#include "backends/clang/rule.hpp"

namespace clport {

struct SizeLimit {
    TargetLimit bytes;
    /// Such as "local memory".
    const char* what;
    const char* hint;
};

/// Reports a kernel whose variables together are over the limit, at the largest, with a note at each of the others.
void check_total_size(Lint& lint, const clang::FunctionDecl& kernel,
                      const std::vector<const clang::VarDecl*>& variables, const SizeLimit& limit);

} // namespace clport
