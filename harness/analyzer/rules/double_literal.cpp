#include "analyzer/rule.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <fmt/format.h>

namespace clport {
namespace {

bool check(Lint& lint, const ClangDiagnostic& warning) {
    const std::string text = lint.parse().spelling(warning.location);
    Finding& finding = lint.report(warning.location, fmt::format("{} is a double, which needs cl_khr_fp64", text));
    finding.hint = fmt::format("write {}f", text);
    if (lint.parse().is_written_by_user(warning.location))
        finding.fix = {{finding.place, finding.length, text + "f"}};
    return true;
}

const Rule rule("double-literal", Severity::error,
                {on_diagnostics({clang::diag::warn_double_const_requires_fp64}, check)});

} // namespace
} // namespace clport
