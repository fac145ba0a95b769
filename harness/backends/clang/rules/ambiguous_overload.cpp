#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/doubles.hpp"

#include <fmt/format.h>

namespace clport::ambiguous_overload_rule {
namespace {

using namespace clang;

/// These take a vector with either a vector or a scalar, so a scalar that must be converted fits both.
const Strings two_forms = words("fmin fmax min max clamp mix step smoothstep ldexp");

bool is_promotion(const Lint& lint, QualType from, QualType to) {
    if (from->isRealFloatingType())
        return to->isRealFloatingType() && lint.ast().getFloatingTypeOrder(from, to) < 0;
    return lint.ast().isPromotableIntegerType(from) && to->isSpecificBuiltinType(BuiltinType::Int);
}

void check_scalar_argument(Lint& lint, const CallExpr& call) {
    if (!call.getType()->isVectorType() || !contains(two_forms, builtin_name(call)))
        return;
    for (const Expr* argument : call.arguments()) {
        const Expr& written = *argument->IgnoreParenImpCasts();
        const QualType from = scalar_of(written.getType());
        const QualType to = scalar_of(argument->getType());
        // A double literal has its own finding, with the same cure.
        if (written.getType()->isVectorType() || from == to || is_promotion(lint, from, to) ||
            (is_double(from) && !is_declared_double(written)))
            continue;
        Finding& finding = lint.report(
            call.getExprLoc(), fmt::format("{} of a {} and a scalar {} is ambiguous to some compilers, such as Apple's",
                                           builtin_name(call), type_name(call.getType()), type_name(from)));
        finding.severity = Severity::warning;
        finding.hint = fmt::format("give the scalar the type {}", type_name(to));
        if (lint.parse().place(written.getExprLoc()).line != finding.place.line)
            lint.note(finding, written.getExprLoc(), "the scalar is here");
        return;
    }
}

/// Other functions on integers alone are refused wherever there are doubles.
void check_integers_only(Lint& lint, const CallExpr& call) {
    const std::string_view name = builtin_name(call);
    const auto is_integer = [](const Expr* argument) {
        return argument->IgnoreParenImpCasts()->getType()->isIntegerType();
    };
    if ((!name.starts_with("native_") && !name.starts_with("half_")) || !llvm::all_of(call.arguments(), is_integer))
        return;
    Finding& finding =
        lint.report(call.getExprLoc(), fmt::format("{} of integers is ambiguous to some compilers", name));
    finding.severity = Severity::warning;
    finding.hint = "cast the arguments to float";
}

void check_errors(Lint& lint) {
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::ambiguous_call))
        lint.report(root.location, call_in_types(lint, *root.error) + " fits several overloads equally well").hint =
            "cast the arguments to one type that the function takes";
}

const Rule rule("ambiguous-overload", {on(check_scalar_argument), on(check_integers_only), at_end(check_errors)});

} // namespace
} // namespace clport::ambiguous_overload_rule
