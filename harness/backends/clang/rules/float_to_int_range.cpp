#include "backends/clang/origins.hpp"

#include <fmt/format.h>

#include <bit>

namespace clport::float_to_int_range_rule {
namespace {

using namespace clang;

/// The values of a constant, or of a constant vector's elements.
std::vector<llvm::APFloat> values_of(const Lint& lint, const Origin& origin) {
    Expr::EvalResult result;
    std::vector<llvm::APFloat> values;
    // NAN is such a reinterpreted integer.
    if (const auto* reinterpreted = dyn_cast<AsTypeExpr>(origin.expression)) {
        const std::optional<std::int64_t> bits = constant_integer(*reinterpreted->getSrcExpr(), lint.ast());
        if (bits && reinterpreted->getType()->isSpecificBuiltinType(BuiltinType::Float))
            values.emplace_back(std::bit_cast<float>(static_cast<std::uint32_t>(*bits)));
        return values;
    }
    if (!origin.expression->EvaluateAsRValue(result, lint.ast()))
        return values;
    const unsigned count = result.Val.isVector() ? result.Val.getVectorLength() : 1;
    for (unsigned index = 0; index < count; ++index) {
        const APValue& value = result.Val.isVector() ? result.Val.getVectorElt(index) : result.Val;
        if (value.isFloat())
            values.push_back(origin.is_negated ? -value.getFloat() : value.getFloat());
    }
    return values;
}

bool fits(const Lint& lint, const llvm::APFloat& value, QualType integer) {
    llvm::APSInt converted(lint.ast().getIntWidth(integer), integer->isUnsignedIntegerOrEnumerationType());
    bool is_exact = false;
    return value.convertToInteger(converted, llvm::APFloat::rmTowardZero, &is_exact) != llvm::APFloat::opInvalidOp;
}

bool has_branch(const FunctionDecl* function) {
    bool found = false;
    if (function != nullptr && function->hasBody())
        for_each_node(*function->getBody(),
                      [&](const Stmt& node) { found = found || isa<IfStmt, ConditionalOperator, WhileStmt>(node); });
    return found;
}

/// The arm of an `if` or a ?: that a constant condition rules out, as `sizeof(T) == 8` may; null for none.
const Stmt* dead_arm_of(const Stmt& node, const ASTContext& ast) {
    const auto pick = [&](const Expr& condition, const Stmt* if_true, const Stmt* if_false) -> const Stmt* {
        const std::optional<std::int64_t> known = constant_integer(condition, ast);
        return !known ? nullptr : *known != 0 ? if_false : if_true;
    };
    if (const auto* branch = dyn_cast<IfStmt>(&node))
        return pick(*branch->getCond(), branch->getThen(), branch->getElse());
    const auto* choice = dyn_cast<ConditionalOperator>(&node);
    return choice != nullptr ? pick(*choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr()) : nullptr;
}

bool is_never_run(const Lint& lint, const Expr& conversion) {
    return llvm::any_of(lint.ancestors(), [&](const Stmt* ancestor) {
        const Stmt* dead = dead_arm_of(*ancestor, lint.ast());
        return dead == &conversion || contains(lint.ancestors(), dead);
    });
}

void check_conversion(Lint& lint, const Expr& conversion, const Expr& operand) {
    const QualType type = conversion.getType();
    for (const Origin& origin : origins_of(lint, operand)) {
        for (const llvm::APFloat& value : values_of(lint, origin)) {
            if (fits(lint, value, scalar_of(type)) || (origin.may_be_ruled_out && has_branch(lint.function())) ||
                is_never_run(lint, conversion))
                continue;
            Finding& finding =
                lint.report(operand.getBeginLoc(),
                            fmt::format("{:g} is outside the range of {}, so the result differs between compilers",
                                        value.convertToDouble(), type_name(scalar_of(type))));
            finding.hint = "write the integer that is meant, such as INT_MAX, or convert with _sat";
            if (lint.parse().place(origin.expression->getBeginLoc()).line != finding.place.line)
                lint.note(finding, origin.expression->getBeginLoc(), "the value comes from here");
            return;
        }
    }
}

void check_cast(Lint& lint, const CastExpr& cast) {
    if (cast.getCastKind() == CK_FloatingToIntegral)
        check_conversion(lint, cast, *cast.getSubExpr());
}

void check_call(Lint& lint, const CallExpr& call) {
    const std::string_view name = builtin_name(call);
    if (name.starts_with("convert_") && !contains(name, "_sat") && call.getNumArgs() == 1 &&
        scalar_of(call.getType())->isIntegerType() && scalar_of(call.getArg(0)->getType())->isRealFloatingType())
        check_conversion(lint, call, *call.getArg(0));
}

const Rule rule("float-to-int-range", {on(check_cast), on(check_call)});

} // namespace
} // namespace clport::float_to_int_range_rule
