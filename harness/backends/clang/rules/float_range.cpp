#include "backends/clang/features/doubles.hpp"
#include "backends/clang/origins.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <fmt/format.h>

namespace clport::float_range_rule {
namespace {

using namespace clang;

/// FLT_MIN, as it is often rounded.
constexpr double smallest_meant_as_normal = 0.99e-38;

void report(Lint& lint, SourceLocation location, bool is_too_large) {
    const std::string text = lint.parse().spelling(lint.parse().user_location(location));
    const char* type = text.starts_with("DBL_") ? "a float" : "its type";
    Finding& finding =
        lint.report(location, fmt::format("{} is too {} for {}, and becomes {}", text, is_too_large ? "large" : "small",
                                          type, is_too_large ? "infinite" : "0"));
    finding.hint =
        is_too_large ? "write FLT_MAX, or INFINITY if that is meant" : "write FLT_MIN, or 0 if that is meant";
}

bool check_literal(Lint& lint, const ClangDiagnostic& warning) {
    report(lint, warning.location, warning.id == diag::warn_float_overflow);
    return true;
}

void check_narrowing(Lint& lint, const CastExpr& cast) {
    if (cast.getCastKind() != CK_FloatingCast || !is_double(cast.getSubExpr()->getType()) ||
        !cast.getType()->isSpecificBuiltinType(BuiltinType::Float))
        return;
    // Without doubles, the literal has a finding already.
    if (!lint.ast().getLangOpts().SinglePrecisionConstants && !lint.has("cl_khr_fp64"))
        return;
    for (const Origin& origin : origins_of(lint, *cast.getSubExpr())) {
        const auto* literal = dyn_cast<FloatingLiteral>(origin.expression);
        if (literal != nullptr && is_beyond_float(literal->getValue()))
            report(lint, literal->getLocation(), literal->getValueAsApproximateDouble() > 1);
    }
}

void check_subnormal(Lint& lint, const FloatingLiteral& literal) {
    if (!literal.getValue().isDenormal() || !literal.getType()->isSpecificBuiltinType(BuiltinType::Float) ||
        literal.getValueAsApproximateDouble() >= smallest_meant_as_normal)
        return;
    const std::string text = lint.parse().spelling(literal.getLocation());
    // Whoever writes it in hexadecimal knows.
    if (lower(text).starts_with("0x"))
        return;
    Finding& finding =
        lint.report(literal.getLocation(), text + " is below FLT_MIN, and is 0 on devices without denormals");
    finding.severity = Severity::warning;
    finding.hint = "write FLT_MIN or more";
}

const Rule rule("float-range", {on_diagnostics({diag::warn_float_overflow, diag::warn_float_underflow}, check_literal),
                                on(check_narrowing), on(check_subnormal)});

} // namespace
} // namespace clport::float_range_rule
