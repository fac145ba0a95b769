#include "analyzer/flow/work_group.hpp"

#include <numeric>

namespace clport::flow {

using namespace clang;

namespace {

/// With no required size, a constant this large that works on the ids is likely to be the size that the host uses.
constexpr std::int64_t smallest_usual_group = 32;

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
    const auto* call = dyn_cast<CallExpr>(&body.source_of(expression));
    const auto dimension =
        call != nullptr && builtin_name(*call) == name ? constant_integer(*call->getArg(0), ast_) : std::nullopt;
    return dimension && *dimension >= 0 && *dimension < 3 ? std::optional<std::size_t>(*dimension) : std::nullopt;
}

std::optional<std::int64_t> WorkGroup::size(const Expr& expression, const Body& body) const {
    const auto dimension = asks(expression, "get_local_size", body);
    return dimension && shape_ ? shape_->at(*dimension) : constant_integer(body.source_of(expression), ast_);
}

bool WorkGroup::cancels_ids(const BinaryOperator& binary, const Body& body) const {
    const BinaryOperatorKind kind = binary.getOpcode();
    const Expr& right = *binary.getRHS();

    const auto global = asks(*binary.getLHS(), "get_global_id", body);
    if (!global || (kind != BO_Sub && kind != BO_Div && kind != BO_Shr))
        return false;
    if (kind == BO_Sub)
        return asks(right, "get_local_id", body) == global;
    if (kind == BO_Div && asks(right, "get_local_size", body) == global)
        return true;
    const std::int64_t amount = size(right, body).value_or(0);
    const std::int64_t divisor = kind == BO_Div ? amount : std::int64_t{1} << std::clamp<std::int64_t>(amount, 0, 31);

    return shape_ ? divisor > 0 && divisor % shape_->at(*global) == 0 : divisor >= smallest_usual_group;
}

std::optional<WorkGroup::Span> WorkGroup::span_of(const Expr& expression, const Body& body, Differs differs,
                                                  int& steps_left) const {
    constexpr std::int64_t largest = 1 << 24;
    const Expr& source = body.source_of(expression);
    if (const auto constant = size(source, body); constant && *constant >= 0 && *constant < largest)
        return Span{*constant, *constant};
    if (const auto local = asks(source, "get_local_id", body); local && (!shape_ || shape_->at(*local) < largest))
        return Span{0, (shape_ ? shape_->at(*local) : smallest_usual_group) - 1};
    if (const auto global = asks(source, "get_global_id", body); global && shape_ && shape_->at(*global) < largest)
        return Span{0, shape_->at(*global) - 1, shape_->at(*global)};
    const auto* binary = dyn_cast<BinaryOperator>(&source);
    const bool has_parts =
        binary != nullptr && (binary->getOpcode() == BO_Add || binary->getOpcode() == BO_Mul) && steps_left-- > 0;
    const auto left = has_parts ? span_of(*binary->getLHS(), body, differs, steps_left) : std::nullopt;
    const auto right = left ? span_of(*binary->getRHS(), body, differs, steps_left) : std::nullopt;
    if (right) {
        const Span sum{left->low + right->low, left->high + right->high, std::gcd(left->unit, right->unit)};
        const auto is_constant = [](const Span& span) { return span.low == span.high && span.unit == 0; };
        const Span& scaled = is_constant(*left) ? *right : *left;
        const Span& factor = is_constant(*left) ? *left : *right;
        const Span found = binary->getOpcode() == BO_Add
                               ? sum
                               : Span{scaled.low * factor.low, scaled.high * factor.low, scaled.unit * factor.low};
        if ((binary->getOpcode() == BO_Add || is_constant(factor)) && std::max(found.high, found.unit) < largest)
            return found;
    }
    return differs(source) ? std::nullopt : std::optional(Span{0, 0, 1});
}

bool WorkGroup::compares_alike(const BinaryOperator& binary, const Body& body, Differs differs) const {
    if (!binary.isRelationalOp())
        return false;
    int steps_left = 16;
    const auto left = span_of(*binary.getLHS(), body, differs, steps_left);
    const auto right = span_of(*binary.getRHS(), body, differs, steps_left);
    if (!left || !right)
        return false;
    // The answer changes where left - right, or that less 1, turns negative.
    const std::int64_t shift = binary.getOpcode() == BO_LE || binary.getOpcode() == BO_GT ? 1 : 0;
    const std::int64_t low = left->low - right->high - shift;
    const std::int64_t high = left->high - right->low - shift;
    const std::int64_t unit = std::gcd(left->unit, right->unit);
    if (unit == 0)
        return shape_ && (low < 0) == (high < 0);
    // With no required size, only the group's own start vouches for the unit.
    return (shape_ || (left->unit != 0 && right->unit != 0)) && (low % unit + unit) % unit + (high - low) < unit;
}

bool WorkGroup::is_multiple(const Expr& bound, const Expr& step, const Body& body) const {
    const std::int64_t unit = size(step, body).value_or(0);
    const auto is_whole = [&](const Expr* part) {
        const auto asks_same = [&](std::string_view name) {
            return asks(step, name, body) && asks(step, name, body) == asks(*part, name, body);
        };
        const auto constant = size(*part, body);
        return (unit > 0 && constant && *constant % unit == 0) || asks_same("get_local_size") ||
               asks_same("get_global_size");
    };
    const auto* product = dyn_cast<BinaryOperator>(&body.source_of(bound));
    const bool is_rounded = product != nullptr &&
                            (product->getOpcode() == BO_Mul ||
                             (product->getOpcode() == BO_And && llvm::isPowerOf2_64(static_cast<std::uint64_t>(unit))));
    return is_whole(&bound) || (is_rounded && (is_whole(product->getLHS()) || is_whole(product->getRHS())));
}

bool WorkGroup::has_equal_rounds(const ForStmt& loop, const Body& body, Differs differs) const {
    const auto* test = dyn_cast_or_null<BinaryOperator>(loop.getCond());
    const auto* update = dyn_cast_or_null<CompoundAssignOperator>(loop.getInc());
    const VarDecl* counter = update != nullptr ? variable_of(update->getLHS()) : nullptr;
    const Expr* first = counter != nullptr ? first_value(loop, *counter) : nullptr;
    if (first == nullptr || test == nullptr || test->getOpcode() != BO_LT || update->getOpcode() != BO_AddAssign ||
        differs(*test->getRHS()) || differs(*update->getRHS()))
        return false;
    const Expr& step = *update->getRHS();
    const auto local = asks(*first, "get_local_id", body);
    if (const auto* progress = dyn_cast<BinaryOperator>(test->getLHS()->IgnoreParenImpCasts())) {
        return local && progress->getOpcode() == BO_Sub && variable_of(progress->getLHS()) == counter &&
               asks(*progress->getRHS(), "get_local_id", body) == local;
    }
    constexpr std::int64_t smallest_group = 8;
    const auto global = asks(*first, "get_global_id", body);
    const bool covers_ids = local ? asks(step, "get_local_size", body) == local ||
                                        size(step, body) >= (shape_ ? shape_->at(*local) : smallest_group)
                                  : global && asks(step, "get_global_size", body) == global;
    return variable_of(test->getLHS()) == counter && covers_ids && is_multiple(*test->getRHS(), step, body);
}

} // namespace clport::flow
