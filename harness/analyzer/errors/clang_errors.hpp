#pragma once

// Kinds of Clang's errors, and the plain way for a rule to report some of them.

#include "analyzer/rule.hpp"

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
bool follows_syntax_error(const Lint& lint, const ClangDiagnostic& error);

/// The types of the arguments that Clang could not convert, in a call that matches no overload.
std::vector<clang::QualType> unmatched_types(const ClangDiagnostic& error);

/// Reports an error in Clang's words, with those of its notes that point into the user's files. Always true, which is
/// what a check returns once it has dealt with a diagnostic.
bool report_as_worded(Lint& lint, const ClangDiagnostic& error, std::string hint);

} // namespace clport
