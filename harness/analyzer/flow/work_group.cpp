#include "analyzer/flow/work_group.hpp"

namespace clport::flow {

using namespace clang;

namespace {

const Expr& source_of(const Expr& expression, const Body& body) {
    constexpr int longest_trail = 8;
    const Expr* source = expression.IgnoreParenCasts();
    for (int step = 0; step < longest_trail; ++step) {
        const VarDecl* variable = variable_of(source);
        const Expr* value = variable != nullptr ? body.only_value(*variable) : nullptr;
        if (value == nullptr)
            break;
        source = value->IgnoreParenCasts();
    }
    return *source;
}

} // namespace

WorkGroup::WorkGroup(Functions& functions, const FunctionDecl& kernel)
    : ast_(functions.ast()), shape_(required_shape(kernel)) {
    const unsigned asked = functions.effects(*kernel.getBody()).local_dimensions;
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        if (shape_ ? shape_->at(dimension) > 1 : asked == 0 || (asked >> dimension & 1U) != 0)
            spread_ |= 1U << dimension;
    }
}

bool WorkGroup::gives_different_ids(const CallExpr& call) const {
    const Builtin kind = builtin_kind(call);
    if (kind != Builtin::local_id && kind != Builtin::global_id)
        return kind == Builtin::other_id && spread_ != 0;
    const auto dimension = constant_integer(*call.getArg(0), ast_);
    return !dimension ? spread_ != 0 : *dimension >= 0 && *dimension < 3 && (spread_ >> *dimension & 1U) != 0;
}

std::optional<std::size_t> WorkGroup::asks(const Expr& expression, std::string_view name, const Body& body) const {
    const auto* call = dyn_cast<CallExpr>(&source_of(expression, body));
    const auto dimension =
        call != nullptr && builtin_name(*call) == name ? constant_integer(*call->getArg(0), ast_) : std::nullopt;
    return dimension && *dimension >= 0 && *dimension < 3 ? std::optional<std::size_t>(*dimension) : std::nullopt;
}

std::optional<std::int64_t> WorkGroup::size(const Expr& expression, const Body& body) const {
    const auto dimension = asks(expression, "get_local_size", body);
    return dimension && shape_ ? shape_->at(*dimension) : constant_integer(source_of(expression, body), ast_);
}

bool WorkGroup::cancels_ids(const BinaryOperator& binary, const Body& body) const {
    const BinaryOperatorKind kind = binary.getOpcode();
    const Expr& right = *binary.getRHS();
    if (const auto local = asks(*binary.getLHS(), "get_local_id", body))
        return (kind == BO_LT || kind == BO_GE) && shape_ && size(right, body) >= shape_->at(*local);
    const auto global = asks(*binary.getLHS(), "get_global_id", body);
    if (!global || (kind != BO_Sub && kind != BO_Div && kind != BO_Shr))
        return false;
    if (kind == BO_Sub)
        return asks(right, "get_local_id", body) == global;
    if (kind == BO_Div && asks(right, "get_local_size", body) == global)
        return true;
    const std::int64_t amount = size(right, body).value_or(0);
    const std::int64_t divisor = kind == BO_Div ? amount : std::int64_t{1} << std::clamp<std::int64_t>(amount, 0, 31);
    // With no required size, a large divisor is likely to be the size that the host uses.
    constexpr std::int64_t smallest_usual_group = 32;
    return shape_ ? divisor > 0 && divisor % shape_->at(*global) == 0 : divisor >= smallest_usual_group;
}

bool WorkGroup::has_equal_rounds(const ForStmt& loop, const Body& body) const {
    const auto* test = dyn_cast_or_null<BinaryOperator>(loop.getCond());
    const auto* update = dyn_cast_or_null<CompoundAssignOperator>(loop.getInc());
    const VarDecl* counter = test != nullptr ? variable_of(test->getLHS()) : nullptr;
    if (counter == nullptr || test->getOpcode() != BO_LT || update == nullptr || update->getOpcode() != BO_AddAssign ||
        variable_of(update->getLHS()) != counter)
        return false;
    const Expr* first = first_value(loop, *counter);
    const auto dimension = first != nullptr ? asks(*first, "get_local_id", body) : std::nullopt;
    const auto step = size(*update->getRHS(), body);
    const auto bound = size(*test->getRHS(), body);
    constexpr std::int64_t smallest_group = 8;
    return dimension && bound && step >= (shape_ ? shape_->at(*dimension) : smallest_group) && *bound % *step == 0;
}

} // namespace clport::flow
