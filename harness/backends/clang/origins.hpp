#pragma once

#include "backends/clang/rule.hpp"

namespace clport {

/// An expression that gives its value to another.
struct Origin {
    const clang::Expr* expression = nullptr;
    /// An odd number of minus signs stands between the two.
    bool is_negated = false;
    /// It is one of several values of a variable or parameter, which a test may rule out before the use.
    bool may_be_ruled_out = false;
};

/// The expressions whose value `expression` may take as it is: through both arms of ?:, variables that are never
/// changed, parameters, and functions that only return. Itself, where it comes through none of these.
std::vector<Origin> origins_of(Lint& lint, const clang::Expr& expression);

} // namespace clport
