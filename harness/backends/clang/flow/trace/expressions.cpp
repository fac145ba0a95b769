#include "backends/clang/flow/trace/tracer.hpp"

namespace clport::flow {

using namespace clang;

namespace {

Value without_object(Value value) {
    value.memory = Memory::none;
    value.object = nullptr;
    return value;
}

/// Ids come in vectors of up to three integers.
const VectorType* as_ids(QualType type) {
    const auto* vector = type->getAs<VectorType>();
    return vector != nullptr && vector->getNumElements() <= 3 && vector->getElementType()->isIntegerType() ? vector
                                                                                                           : nullptr;
}

Value splat(const Value& value, QualType type, const ASTContext& ast) {
    const VectorType* vector = as_ids(type);
    if (vector == nullptr || !value.is_exact())
        return without_object(unknown_from(value));
    const std::int64_t size = size_of(vector->getElementType(), ast);
    Value whole;
    for (std::int64_t index = 0; index < vector->getNumElements(); ++index)
        whole = with_member(whole, index * size, size, value);
    return whole;
}

} // namespace

Value Tracer::evaluate_name(const DeclRefExpr& reference) {
    const auto* named = dyn_cast<VarDecl>(reference.getDecl());
    if (named == nullptr) {
        const auto constant = constant_integer(reference, ast_);
        return constant ? exact(*constant) : Value();
    }
    if (is_local(named->getType()))
        return start_of(Memory::local, *named);
    return start_of(named->hasLocalStorage() ? Memory::private_variable : Memory::table, *named);
}

Value Tracer::evaluate_cast(const CastExpr& cast) {
    const Expr& operand = *cast.getSubExpr()->IgnoreParens();
    Value value = evaluate(operand);
    switch (cast.getCastKind()) {
    case CK_LValueToRValue:
        if (isa<CompoundLiteralExpr>(operand))
            return value;
        if (const auto constant = value.memory == Memory::table && isa<DeclRefExpr>(operand)
                                      ? constant_integer(cast, ast_)
                                      : std::nullopt)
            return exact(*constant);
        return load(value, accessed_size(operand, ast_), operand);
    case CK_BitCast:
        return cast.getType()->isPointerType() && !casts_unknown_layout(cast) ? value : unknown_from(value);
    case CK_NoOp:
    case CK_ArrayToPointerDecay:
    case CK_AddressSpaceConversion:
        return value;
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_PointerToBoolean:
        return converted(value, cast.getType(), ast_);
    case CK_VectorSplat:
        return splat(value, cast.getType(), ast_);
    case CK_FloatingCast:
    case CK_FloatingToIntegral:
    case CK_IntegralToFloating:
        return inexact_from(value);
    default:
        return without_object(unknown_from(value));
    }
}

Value Tracer::vector_arithmetic(BinaryOperatorKind kind, const Value& left, const Value& right, QualType type) {
    const VectorType& vector = *as_ids(type);
    const QualType element = vector.getElementType();
    const std::int64_t size = size_of(element, ast_);
    Value whole;
    for (std::int64_t offset = 0; offset < vector.getNumElements() * size; offset += size) {
        whole = with_member(
            whole, offset, size,
            arithmetic(kind, member_of(left, offset, size), element, member_of(right, offset, size), element));
    }
    return whole;
}

Value Tracer::arithmetic(BinaryOperatorKind kind, const Value& left, QualType left_type, const Value& right,
                         QualType right_type) {
    if (left_type->isPointerType() && right_type->isPointerType()) {
        const Value bytes =
            without_object(left.object == right.object ? combined(kind, left, right) : unknown_from(left, right));
        return kind == BO_Sub ? combined(BO_Div, bytes, exact(size_of(left_type->getPointeeType(), ast_))) : bytes;
    }
    if (right_type->isPointerType())
        return arithmetic(kind, right, right_type, left, left_type);
    if (left_type->isPointerType())
        return combined(kind, left, combined(BO_Mul, right, exact(size_of(left_type->getPointeeType(), ast_))));
    // A comparison of vectors gives -1 for true.
    if (left.members != nullptr && right.members != nullptr && as_ids(left_type) != nullptr &&
        !BinaryOperator::isComparisonOp(kind))
        return vector_arithmetic(kind, left, right, left_type);
    if (!left_type->isIntegerType() || !right_type->isIntegerType())
        return inexact_from(left, right);
    return converted(combined(kind, left, right, left_type->isSignedIntegerOrEnumerationType()), left_type, ast_);
}

Value Tracer::update(const Expr& change, const Expr& target) {
    const auto* binary = dyn_cast<BinaryOperator>(&change);
    Value value = binary != nullptr ? evaluate(*binary->getRHS()) : exact(1);
    const Value address = evaluate(target);
    const std::int64_t size = accessed_size(target, ast_);
    if (address.memory == Memory::local)
        check_counter(address, change, target);
    if (binary != nullptr && binary->getOpcode() == BO_Assign) {
        store(address, size, value, target);
        return value;
    }
    const auto* unary = dyn_cast<UnaryOperator>(&change);
    const BinaryOperatorKind step = unary != nullptr && unary->isDecrementOp() ? BO_Sub : BO_Add;
    const BinaryOperatorKind kind =
        binary != nullptr ? BinaryOperator::getOpForCompoundAssignment(binary->getOpcode()) : step;
    Value before = load(address, size, target);
    value =
        arithmetic(kind, before, target.getType(), value, binary != nullptr ? binary->getRHS()->getType() : ast_.IntTy);
    store(address, size, value, target);
    return unary != nullptr && unary->isPostfix() ? before : value;
}

Value Tracer::evaluate_unary(const UnaryOperator& unary) {
    Value operand = evaluate(*unary.getSubExpr());
    const QualType type = unary.getSubExpr()->getType();
    switch (unary.getOpcode()) {
    case UO_Minus:
        return arithmetic(BO_Sub, exact(0), type, operand, type);
    case UO_Not:
        return arithmetic(BO_Xor, exact(-1), type, operand, type);
    case UO_LNot:
        return combined(BO_EQ, without_object(converted(operand, ast_.BoolTy, ast_)), exact(0));
    default:
        return operand;
    }
}

/// A missing arm is the constant 1 or 0, so that && and || are evaluated as ?: is.
Value Tracer::choose(const Expr& condition, const Expr* if_true, const Expr* if_false) {
    const Items certain_before = state_.certain;
    const Value test = evaluate(condition);
    State others = split(test, &condition);
    const Value unset{.knowledge = Knowledge::unset};
    const Value first = state_.active.none() ? unset : if_true != nullptr ? evaluate(*if_true) : exact(1);
    std::swap(state_, others);
    const Value second = state_.active.none() ? unset : if_false != nullptr ? evaluate(*if_false) : exact(0);
    Value result = joined(first, others.active, second, state_.active, count_);
    result.guesses |= test.guesses;
    join(std::move(others));
    regain_certainty(certain_before);
    return result;
}

Value Tracer::evaluate_binary(const BinaryOperator& binary) {
    const Expr& left = *binary.getLHS();
    const Expr& right = *binary.getRHS();
    if (binary.isLogicalOp() && binary.getType()->isScalarType()) {
        const Value truth =
            binary.getOpcode() == BO_LAnd ? choose(left, &right, nullptr) : choose(left, nullptr, &right);
        return converted(truth, ast_.BoolTy, ast_);
    }
    const Value first = evaluate(left);
    const Value second = evaluate(right);
    return binary.isCommaOp() ? second : arithmetic(binary.getOpcode(), first, left.getType(), second, right.getType());
}

/// A member or a component: an address if the whole is an lvalue, else a value.
Value Tracer::evaluate_part(const Expr& part, const Expr& whole, const Value& offset) {
    const Value value = evaluate(whole);
    if (whole.getType()->isPointerType() || whole.isLValue()) {
        // The same component may be named twice, as in .xx, and such a part is no lvalue.
        return part.isLValue() ? combined(BO_Add, value, offset) : Value();
    }
    return offset.is_exact() && offset.number.is_uniform()
               ? member_of(value, offset.number[0], accessed_size(part, ast_))
               : unknown_from(value);
}

Value Tracer::evaluate_list(const InitListExpr& list) {
    if (list.getType()->isScalarType())
        return list.getNumInits() == 1 ? evaluate(*list.getInit(0)) : Value();
    Value whole;
    for (const auto& [part, offset] : parts_of(list, ast_))
        whole = with_member(whole, offset, size_of(part->getType(), ast_), evaluate(*part));
    return whole;
}

Value Tracer::evaluate_others(const Expr& expression) {
    if (const auto* list = dyn_cast<InitListExpr>(&expression))
        return evaluate_list(*list);
    if (const auto* literal = dyn_cast<CompoundLiteralExpr>(&expression))
        return evaluate(*literal->getInitializer());
    if (const auto* choice = dyn_cast<ConditionalOperator>(&expression))
        return choose(*choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
    if (const auto* reinterpretation = dyn_cast<AsTypeExpr>(&expression))
        return unknown_from(evaluate(*reinterpretation->getSrcExpr()));
    if (const auto* block = dyn_cast<StmtExpr>(&expression)) {
        execute(block->getSubStmt());
        return {};
    }
    if (isa<BlockExpr, BinaryConditionalOperator>(expression))
        give_up(isa<BlockExpr>(expression) ? "it has a block" : "it has a ?: with no middle operand");
    const auto constant = expression.getType()->isIntegerType() ? constant_integer(expression, ast_) : std::nullopt;
    return constant ? exact(*constant) : Value();
}

Value Tracer::evaluate(const Expr& expression) {
    spend(1);
    const Expr* bare = expression.IgnoreParens();
    if (const auto* conversion = dyn_cast<CastExpr>(bare))
        return evaluate_cast(*conversion);
    if (const auto* reference = dyn_cast<DeclRefExpr>(bare))
        return evaluate_name(*reference);
    if (const Expr* target = changed_by(*bare))
        return update(*bare, *target);
    if (const auto* binary = dyn_cast<BinaryOperator>(bare))
        return evaluate_binary(*binary);
    if (const auto* unary = dyn_cast<UnaryOperator>(bare))
        return evaluate_unary(*unary);
    if (const auto* call = dyn_cast<CallExpr>(bare))
        return evaluate_call(*call);
    if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(bare)) {
        const Value offset = combined(BO_Mul, evaluate(*subscript->getIdx()), exact(size_of(bare->getType(), ast_)));
        return evaluate_part(*bare, *subscript->getBase(), offset);
    }
    if (const auto* member = dyn_cast<MemberExpr>(bare)) {
        const auto offset = offset_of(*member, ast_);
        return evaluate_part(*bare, *member->getBase(), offset ? exact(*offset) : Value());
    }
    if (const auto* components = dyn_cast<ExtVectorElementExpr>(bare)) {
        const auto first = first_of_run(*components);
        return evaluate_part(*bare, *components->getBase(),
                             first ? exact(*first * size_of(scalar_of(bare->getType()), ast_)) : Value());
    }
    return evaluate_others(*bare);
}

} // namespace clport::flow
