#include "backends/clang/features/doubles.hpp"

#include "backends/clang/features/feature_uses.hpp"

namespace clport {
namespace {

using namespace clang;

constexpr std::size_t lines_that_are_throughout = 4;

bool any_child_is_declared_double(const Stmt& parent) {
    return std::any_of(parent.child_begin(), parent.child_end(), [](const Stmt* child) {
        const auto* operand = dyn_cast_or_null<Expr>(child);
        return operand != nullptr && is_declared_double(*operand);
    });
}

/// Whether its type follows from those of its operands.
bool is_arithmetic(const Stmt& node) {
    if (const auto* call = dyn_cast<CallExpr>(&node))
        return !builtin_name(*call).empty();
    if (const auto* unary = dyn_cast<UnaryOperator>(&node))
        return unary->getOpcode() != UO_Deref;
    return isa<ParenExpr, ImplicitCastExpr, BinaryOperator, ConditionalOperator, ConstantExpr, RecoveryExpr>(node);
}

} // namespace

bool is_declared_double(const Expr& expression) {
    const QualType type = expression.getType();
    if (type->isPointerType())
        return is_double(type->getPointeeType());
    if (!is_double(type) || isa<FloatingLiteral>(expression))
        return false;
    if (const auto* call = dyn_cast<CallExpr>(&expression); call != nullptr && contains(builtin_name(*call), "double"))
        return true;
    return !is_arithmetic(expression) || any_child_is_declared_double(expression);
}

bool meets_declared_double(const Lint& lint, const Expr& constant) {
    const Expr* value = &constant;
    for (const Stmt* parent : llvm::reverse(lint.ancestors())) {
        if (isa<CStyleCastExpr>(parent))
            return is_double(cast<Expr>(parent)->getType());
        if (isa<AsTypeExpr>(parent))
            return is_double(value->getType());
        if (!is_arithmetic(*parent))
            return isa<DeclStmt, ReturnStmt, InitListExpr, CallExpr>(parent) && is_double(value->getType());
        if (any_child_is_declared_double(*parent))
            return true;
        value = cast<Expr>(parent);
        if (!scalar_of(value->getType())->isRealFloatingType())
            return false;
    }
    return is_double(value->getType());
}

bool is_beyond_float(llvm::APFloat value) {
    const bool was_ordinary = value.isFiniteNonZero();
    bool is_rounded = false;
    value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &is_rounded);
    return was_ordinary && !value.isFiniteNonZero();
}

bool MissingDoubles::are_throughout(const Lint& lint) const {
    return line_count(lint, uses) >= lines_that_are_throughout;
}

} // namespace clport
