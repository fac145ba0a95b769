#pragma once

// Tells the doubles that a program asks for from those that a literal brings in.

#include "backends/clang/rule.hpp"

namespace clport {

/// Whether it is a double because of a declaration or a cast, and not only through literals.
bool is_declared_double(const clang::Expr& expression);

/// Whether the constant that the walk is at takes part in arithmetic with a declared double, or goes into one.
bool meets_declared_double(const Lint& lint, const clang::Expr& constant);

/// Whether `value` would become infinite or zero as a float, when it is not so now.
bool is_beyond_float(llvm::APFloat value);

/// What the program does with doubles on a target that has none, so that rules can report one fault once.
struct MissingDoubles {
    /// The places that name the type.
    std::vector<clang::SourceLocation> uses;
    /// The literals that have no finding of their own, because the type has one.
    std::vector<clang::SourceLocation> literals;

    /// Whether it is a program in double precision, and not one in single precision with a slip.
    bool are_throughout(const Lint& lint) const;
};

} // namespace clport
