#include "backends/clang/features/doubles.hpp"

#include <fmt/format.h>

namespace clport::double_promotion_rule {
namespace {

using namespace clang;

bool is_promoted_float(const Stmt* node) {
    const auto* cast = dyn_cast_or_null<ImplicitCastExpr>(node);
    return cast != nullptr && cast->getCastKind() == CK_FloatingCast && is_double(cast->getType());
}

/// Whether an operation that the literal makes double has a float among its operands.
bool drags_float_along(const Lint& lint) {
    for (const Stmt* parent : llvm::reverse(lint.ancestors())) {
        if (const auto* assignment = dyn_cast<CompoundAssignOperator>(parent))
            return assignment->getType()->isRealFloatingType() && is_double(assignment->getComputationLHSType());
        const auto* operation = dyn_cast<Expr>(parent);
        if (operation == nullptr)
            return false;
        if (std::any_of(parent->child_begin(), parent->child_end(), is_promoted_float))
            return true;
        if (!is_double(operation->getType()))
            return false;
    }
    return false;
}

void check(Lint& lint, const FloatingLiteral& literal) {
    if (!is_double(literal.getType()) || !drags_float_along(lint) || meets_declared_double(lint, literal) ||
        !lint.has("cl_khr_fp64"))
        return;
    const std::string text = lint.parse().spelling(lint.parse().user_location(literal.getLocation()));
    lint.report(literal.getLocation(),
                fmt::format("{} turns arithmetic on floats into slower arithmetic on doubles", text))
        .hint = "write a float constant";
}

const Rule rule("double-promotion", {on(check)});

} // namespace
} // namespace clport::double_promotion_rule
