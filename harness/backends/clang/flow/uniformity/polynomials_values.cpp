#include "backends/clang/flow/uniformity/polynomials.hpp"

namespace clport::flow {

using namespace clang;

namespace {

using Kind = Symbol::Kind;

const Polynomial one(1);

/// A group's size is taken to be one where the source makes a mask of it.
bool is_power_of_two(const Polynomial& value) {
    return value.terms().size() == 1 && value.unit() == value &&
           llvm::isPowerOf2_64(static_cast<std::uint64_t>(value.terms().begin()->second));
}

/// The operators on two polynomials. A result that is no polynomial of them is `symbol`, of the kind that suits it.
class Arithmetic {
public:
    Arithmetic(const WorkGroup& group, const Symbol& symbol) : group_(group), symbol_(symbol) {}

    std::optional<Polynomial> apply(BinaryOperatorKind kind, const Polynomial& left, const Polynomial& right) const {
        switch (kind) {
        case BO_Add:
            return left + right;
        case BO_Sub:
            return left - right;
        case BO_Mul:
            return left * right;
        case BO_Div:
            return quotient(left, right);
        case BO_Rem:
            return left - rounded(left, right);
        case BO_Shl:
        case BO_Shr:
            return shifted(kind, left, right.constant().value_or(-1));
        case BO_And:
        case BO_Or:
            if (auto result = masked(kind, left, right))
                return result;
            return masked(kind, right, left);
        default:
            return BinaryOperator::isComparisonOp(kind) ? compared(kind, left - right) : std::nullopt;
        }
    }

private:
    Polynomial unknown(bool is_uniform) const {
        return Polynomial(Symbol{is_uniform ? Kind::uniform : Kind::varying, symbol_.index, symbol_.place, &group_});
    }

    Polynomial quotient(const Polynomial& dividend, const Polynomial& divisor) const {
        const Polynomial whole = dividend.multiples_of(divisor);
        return whole * divisor == dividend ? whole : unknown(group_.has_uniform_quotient(dividend, divisor));
    }

    Polynomial rounded(const Polynomial& value, const Polynomial& unit) const { return quotient(value, unit) * unit; }

    std::optional<Polynomial> shifted(BinaryOperatorKind kind, const Polynomial& value, std::int64_t bits) const {
        if (bits < 0 || bits >= 32)
            return std::nullopt;
        const Polynomial factor(std::int64_t{1} << bits);
        return kind == BO_Shl ? value * factor : quotient(value, factor);
    }

    std::optional<Polynomial> masked(BinaryOperatorKind kind, const Polynomial& value, const Polynomial& mask) const {
        if (is_power_of_two(mask + one))
            return kind == BO_And ? value - rounded(value, mask + one) : rounded(value, mask + one) + mask;
        const Polynomial unit = Polynomial() - mask;
        return kind == BO_And && is_power_of_two(unit) ? std::optional(rounded(value, unit)) : std::nullopt;
    }

    std::optional<Polynomial> compared(BinaryOperatorKind kind, const Polynomial& difference) const {
        const bool is_alike = (kind == BO_LE || kind == BO_GT || group_.has_uniform_sign(difference)) &&
                              (kind == BO_LT || kind == BO_GE || group_.has_uniform_sign(difference - one));
        return is_alike ? std::optional(unknown(true)) : std::nullopt;
    }

    const WorkGroup& group_;
    Symbol symbol_;
};

/// A narrower type would wrap.
bool holds_polynomials(QualType type, const ASTContext& ast) {
    return type->isPointerType() || (scalar_of(type)->isIntegerType() && size_of(scalar_of(type), ast) >= 4);
}

} // namespace

Components Polynomials::operate(BinaryOperatorKind kind, const Components& left, const Components& right,
                                const Expr& place) const {
    Components results;
    for (std::size_t index = 0; index < left.size() && left.size() == right.size(); ++index) {
        const auto result =
            Arithmetic(context_.group, {Kind::varying, index, &place}).apply(kind, left[index], right[index]);
        if (!result || !result->is_small())
            return {};
        results.push_back(*result);
    }
    return results;
}

Components Polynomials::operand(const Components& value, QualType type, const Expr& operation) const {
    if (!operation.getType()->isPointerType() || type->isPointerType())
        return value;
    return operate(BO_Mul, value,
                   {Polynomial(size_of(operation.getType()->getPointeeType(), context_.functions.ast()))}, operation);
}

Components Polynomials::load(const Expr& place) const {
    const Expr& bare = *place.IgnoreParens();
    if (const auto* part = dyn_cast<ExtVectorElementExpr>(&bare); part != nullptr && !part->isArrow()) {
        const Components whole = part->getBase()->isLValue() ? load(*part->getBase()) : of(*part->getBase());
        const auto index = static_cast<std::size_t>(first_of_run(*part).value_or(0));
        return part->getNumElements() == 1 && index < whole.size() ? Components{whole[index]} : Components();
    }
    if (const auto* literal = dyn_cast<CompoundLiteralExpr>(&bare))
        return of(*literal->getInitializer());
    const auto found = variable_of(&bare) != nullptr ? state_.find(variable_of(&bare)) : state_.end();
    return found != state_.end() ? found->second : Components();
}

Components Polynomials::change(const Expr& statement, const Expr& place) {
    const auto* binary = dyn_cast<BinaryOperator>(&statement);
    const auto* unary = dyn_cast<UnaryOperator>(&statement);
    const Components before = load(place);
    Components value =
        binary != nullptr ? of(*binary->getRHS()) : Components{Polynomial(unary->isIncrementOp() ? 1 : -1)};
    if (binary == nullptr || binary->isCompoundAssignmentOp()) {
        value = operate(binary != nullptr ? BinaryOperator::getOpForCompoundAssignment(binary->getOpcode()) : BO_Add,
                        before, operand(value, context_.functions.ast().IntTy, statement), statement);
    }
    if (!holds_polynomials(place.getType(), context_.functions.ast()))
        value.clear();
    if (const VarDecl* variable = variable_of(&place))
        assign(variable, value);
    else if (const VarDecl* whole = root_of(place); whole != nullptr && whole->getType()->isVectorType())
        state_.erase(whole);
    return unary != nullptr && unary->isPostfix() ? before : value;
}

Components Polynomials::apply(const UnaryOperator& unary) const {
    const UnaryOperatorKind kind = unary.getOpcode();
    if (kind == UO_Minus || kind == UO_Not)
        return operate(BO_Sub, {Polynomial(kind == UO_Not ? -1 : 0)}, of(*unary.getSubExpr()), unary);
    const auto* element = dyn_cast<ArraySubscriptExpr>(unary.getSubExpr()->IgnoreParens());
    if (kind != UO_AddrOf || element == nullptr)
        return {};
    const Expr& index = *element->getIdx();
    return operate(BO_Add, of(*element->getBase()), operand(of(index), index.getType(), unary), unary);
}

Components Polynomials::convert(const CastExpr& cast) const {
    const Components value =
        cast.getCastKind() == CK_LValueToRValue ? load(*cast.getSubExpr()) : of(*cast.getSubExpr());
    if (cast.getCastKind() == CK_VectorSplat && value.size() == 1)
        return Components(cast.getType()->castAs<VectorType>()->getNumElements(), value.front());
    return cast.getCastKind() == CK_ArrayToPointerDecay ? Components() : value;
}

Components Polynomials::choose(const Expr* condition, const Expr& if_true, const Expr& if_false,
                               const Expr& place) const {
    const Components first = of(if_true);
    const Components second = of(if_false);
    if (first.size() != 1 || second.size() != 1 || (first[0] - second[0]).varies() ||
        (condition != nullptr && !is_uniform(*condition->IgnoreParens()) && context_.varies(*condition)))
        return {};
    const auto zero = [&](bool outcome) { return condition != nullptr ? zero_if(*condition, outcome) : Polynomial(); };
    return {joined({first[0], zero(true)}, {second[0], zero(false)}, false, {Kind::uniform, 0, &place})};
}

/// Only a small function, such as one that works out an index. One with branches must have nothing that could vary.
Components Polynomials::call_function(const CallExpr& call, const FunctionDecl& callee) const {
    constexpr std::size_t largest_followed = 100;
    constexpr int deepest = 4;
    if (context_.depth == deepest || context_.functions.effects(*callee.getBody()).size > largest_followed)
        return {};
    const CFG* graph = context_.functions.graph(callee);
    std::vector<Components> arguments;
    for (const Expr* argument : call.arguments())
        arguments.push_back(of(*argument));
    const Effects& effects = context_.functions.effects(*callee.getBody());
    const auto is_uniform_number = [&](const Expr* argument) {
        return argument->getType()->isIntegerType() && of(*argument).size() == 1 && !of(*argument)[0].varies();
    };
    const bool is_pure = !effects.asks_id && !effects.uses_atomics && llvm::all_of(call.arguments(), is_uniform_number);
    if (graph == nullptr || (graph->size() != 3 && !is_pure))
        return {};
    const Polynomials inner({context_.functions, context_.group,
                             [&](const Expr& /*each*/) { return graph->size() == 3; },
                             [](const CFGBlock& /*each*/) { return false; }, context_.depth + 1},
                            callee, *graph, arguments);
    // One call's varying symbols would cancel those of the next.
    const auto is_inner = [](const Polynomial& each) { return each.has(Kind::varying); };
    return llvm::any_of(inner.result(), is_inner) ? Components() : inner.result();
}

Components Polynomials::call(const CallExpr& call) const {
    if (const FunctionDecl* callee = context_.functions.callee(call))
        return call_function(call, *callee);
    const std::string_view name = builtin_name(call);
    if (name.starts_with("convert_"))
        return of(*call.getArg(0));
    if (name == "mul24" || name == "mad24") {
        const Components product = operate(BO_Mul, of(*call.getArg(0)), of(*call.getArg(1)), call);
        return name == "mul24" ? product : operate(BO_Add, product, of(*call.getArg(2)), call);
    }
    if (name == "min" || name == "max")
        return choose(nullptr, *call.getArg(0), *call.getArg(1), call);
    if (name == "select")
        return choose(call.getArg(2), *call.getArg(1), *call.getArg(0), call);
    const auto position = context_.group.position(call);
    return position ? Components{*position} : Components();
}

Components Polynomials::derive(const Expr& expression) {
    const ASTContext& ast = context_.functions.ast();
    if (const Expr* place = changed_by(expression))
        return change(expression, *place);
    if (expression.isLValue() || !holds_polynomials(expression.getType(), ast))
        return {};
    if (const auto constant = constant_integer(expression, ast)) {
        // As a mask, 0xFFFFFFC0 is -64.
        return {Polynomial(*constant <= UINT32_MAX && *constant > INT32_MAX ? *constant - UINT32_MAX - 1 : *constant)};
    }
    if (const auto* conversion = dyn_cast<CastExpr>(&expression))
        return convert(*conversion);
    if (const auto* called = dyn_cast<CallExpr>(&expression))
        return call(*called);
    if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
        const auto side = [&](const Expr* each) { return operand(of(*each), each->getType(), *binary); };
        return operate(binary->getOpcode(), side(binary->getLHS()), side(binary->getRHS()), *binary);
    }
    if (const auto* choice = dyn_cast<ConditionalOperator>(&expression))
        return choose(choice->getCond(), *choice->getTrueExpr(), *choice->getFalseExpr(), *choice);
    if (const auto* unary = dyn_cast<UnaryOperator>(&expression))
        return apply(*unary);
    const auto* list = dyn_cast<InitListExpr>(&expression);
    if (list == nullptr)
        return load(expression);
    Components parts;
    for (const Expr* part : list->inits()) {
        if (of(*part).empty())
            return {};
        append(parts, of(*part));
    }
    return parts;
}

} // namespace clport::flow
