#pragma once

#include "analyzer/diagnostics.hpp"

namespace clport {

/// Clang's errors that no rule has dealt with, in order.
struct UnclaimedErrors {
    std::vector<const ClangDiagnostic*> errors;
};

} // namespace clport
