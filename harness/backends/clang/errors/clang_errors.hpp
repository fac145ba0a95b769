#pragma once

// Kinds of Clang's errors, and the plain way for a rule to report some of them.

#include "backends/clang/rule.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>

namespace clport {

/// The errors for a name that is not declared.
const std::vector<unsigned>& undeclared_name_errors();

/// The name that an error finds undeclared; empty for other errors.
std::string undeclared_name(const ClangDiagnostic& error);

/// The errors for a half where cl_khr_fp16 is not enabled. Some have other causes too, which `is_about_half` rules out.
const std::vector<unsigned>& half_errors();
bool is_about_half(const ClangDiagnostic& error);

bool is_syntax_error(const ClangDiagnostic& error);

/// Whether the parser had lost its way before this error, which then may be no fault at all.
bool follows_syntax_error(Lint& lint, const ClangDiagnostic& error);

/// What is left of the calls that Clang refused, by where they start. The walk fills it.
struct FailedCalls {
    std::map<clang::SourceLocation, const clang::RecoveryExpr*> by_location;
};

/// The errors for a call that fits no overload, or several.
const std::vector<unsigned>& overload_errors();

/// The types of the arguments in such a call; none where Clang did not keep it.
std::vector<clang::QualType> argument_types(Lint& lint, const ClangDiagnostic& error);

/// The call as "max(float, int)", or only the function's name.
std::string call_in_types(Lint& lint, const ClangDiagnostic& error);

/// The first pointer that a call of a built-in passes to an overload for another type, which Clang only warns of.
const clang::Expr* pointer_of_other_type(const clang::CallExpr& call);

/// Reports an error in Clang's words, with those of its notes that point into the user's files. Always true, which is
/// what a check returns once it has dealt with a diagnostic.
bool report_as_worded(Lint& lint, const ClangDiagnostic& error, std::string hint);

} // namespace clport
