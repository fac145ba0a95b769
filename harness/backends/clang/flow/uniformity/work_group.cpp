#include "backends/clang/flow/uniformity/work_group.hpp"

namespace clport::flow {

using namespace clang;

namespace {

using Kind = Symbol::Kind;

/// The indices of ids and extents, after those of the three dimensions.
constexpr std::size_t of_sub_groups = 3;
constexpr std::size_t of_lanes = 4;

/// With no required size, a stride or a divisor this large that works on the ids is likely to be the size that the host
/// uses. Smaller divisors are common for parts of a group.
constexpr std::int64_t smallest_usual_stride = 8;
constexpr std::int64_t smallest_usual_divisor = 32;

/// The usual sizes are multiples of this one.
constexpr std::int64_t smallest_sub_group = 8;

/// For a polynomial of extents, each of which is at least 1.
bool is_never_negative(const Polynomial& value) {
    const Polynomial from_zero = value.with(Kind::extent, [](std::size_t index) {
        return Polynomial(Symbol{Kind::extent, index}) + Polynomial(1);
    });
    return llvm::all_of(from_zero.terms(), [](const auto& term) { return term.second > 0; });
}

std::int64_t rounded_down(std::int64_t value, std::int64_t unit) {
    return value - (value % unit + unit) % unit;
}

/// One bit for each dimension of a product of the group's sizes; 0 for any other expression.
unsigned sizes_in(const Expr& product, const Body& body, const ASTContext& ast, int depth = 0) {
    const Expr& source = body.source_of(product);
    if (const auto* binary = dyn_cast<BinaryOperator>(&source);
        binary != nullptr && binary->getOpcode() == BO_Mul && depth < 2) {
        const unsigned left = sizes_in(*binary->getLHS(), body, ast, depth + 1);
        const unsigned right = sizes_in(*binary->getRHS(), body, ast, depth + 1);
        return left != 0 && right != 0 ? left | right : 0;
    }
    const auto* call = dyn_cast<CallExpr>(&source);
    const std::string_view name = call != nullptr ? builtin_name(*call) : "";
    if ((name != "get_local_size" && name != "get_enqueued_local_size" && name != "get_global_size") ||
        call->getNumArgs() != 1)
        return 0;
    const std::int64_t dimension = constant_integer(*call->getArg(0), ast).value_or(-1);
    return dimension >= 0 && dimension < 3 ? 1U << dimension : 0;
}

/// One bit for each dimension in which the group's size is 1 if the condition has this outcome.
unsigned dimensions_of_one(const Expr& condition, bool outcome, const Body& body, const ASTContext& ast,
                           int depth = 0) {
    constexpr int deepest = 6;
    const Expr& source = body.source_of(condition);
    if (const auto* negation = dyn_cast<UnaryOperator>(&source);
        negation != nullptr && negation->getOpcode() == UO_LNot && depth < deepest)
        return dimensions_of_one(*negation->getSubExpr(), !outcome, body, ast, depth + 1);
    const auto* test = dyn_cast<BinaryOperator>(&source);
    if (test != nullptr && test->getOpcode() == (outcome ? BO_LAnd : BO_LOr) && depth < deepest)
        return dimensions_of_one(*test->getLHS(), outcome, body, ast, depth + 1) |
               dimensions_of_one(*test->getRHS(), outcome, body, ast, depth + 1);
    if (test == nullptr || !test->isComparisonOp())
        return 0;
    const BinaryOperatorKind kind = outcome ? test->getOpcode() : BinaryOperator::negateComparisonOp(test->getOpcode());
    const auto bounded = [&](const Expr& size, BinaryOperatorKind relation, const Expr& bound) {
        const unsigned sizes = sizes_in(size, body, ast);
        const bool is_one = sizes != 0 && (relation == BO_LT || relation == BO_LE || relation == BO_EQ) &&
                            constant_integer(bound, ast) == (relation == BO_LT ? 2 : 1);
        return is_one ? sizes : 0;
    };
    return bounded(*test->getLHS(), kind, *test->getRHS()) |
           bounded(*test->getRHS(), BinaryOperator::reverseComparisonOp(kind), *test->getLHS());
}

} // namespace

WorkGroup::WorkGroup(Functions& functions, const FunctionDecl& kernel, Scope scope)
    : ast_(functions.ast()), scope_(scope), shape_(required_shape(kernel)) {
    const unsigned asked = functions.effects(*kernel.getBody()).local_dimensions;
    may_be_alone_ = !shape_ && asked == 0;
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        if (shape_ ? shape_->at(dimension) > 1 : asked == 0 || (asked >> dimension & 1U) != 0)
            spread_ |= 1U << dimension;
    }
    used_ = spread_ & std::max(asked | functions.effects(*kernel.getBody()).global_dimensions, 1U);
}

bool WorkGroup::implies_one_work_item(const Expr& condition, bool outcome, const Body& body) const {
    return used_ != 0 && (used_ & ~dimensions_of_one(condition, outcome, body, ast_)) == 0;
}

bool WorkGroup::gives_varying_id(const CallExpr& call) const {
    const Builtin kind = builtin_kind(call);
    if (!is_id(kind) || spread_ == 0 || (scope_ == Scope::sub_group && kind != Builtin::lane))
        return false;
    const auto dimension = call.getNumArgs() == 1 ? constant_integer(*call.getArg(0), ast_) : std::nullopt;
    return !dimension || (*dimension >= 0 && *dimension < 3 && (spread_ >> *dimension & 1U) != 0);
}

Polynomial WorkGroup::extent(std::size_t index) const {
    if (scope_ == Scope::sub_group && index == of_lanes)
        return Polynomial(smallest_sub_group);
    return shape_ && index < 3 ? Polynomial(shape_->at(index)) : Polynomial(Symbol{Kind::extent, index});
}

Polynomial WorkGroup::local_id(std::size_t dimension) const {
    return (spread_ >> dimension & 1U) != 0 ? Polynomial(Symbol{Kind::id, dimension}) : Polynomial();
}

std::optional<Polynomial> WorkGroup::position_in_sub_group(std::string_view name, std::size_t dimension) const {
    const bool is_linear = name.ends_with("_linear_id") || (dimension == 0 && name.ends_with("al_id"));
    if (!is_linear)
        return std::nullopt;
    const Polynomial start(Symbol{Kind::uniform, name.starts_with("get_local") ? 0U : 1U, this});
    return start * extent(of_lanes) + Polynomial(Symbol{Kind::id, of_lanes});
}

/// The global offset is taken to be 0, since only those who use it can tell.
std::optional<Polynomial> WorkGroup::position(const CallExpr& call) const {
    const std::string_view name = builtin_name(call);
    const auto asked =
        call.getNumArgs() == 1 ? constant_integer(*call.getArg(0), ast_) : std::optional<std::int64_t>(0);
    if (!name.starts_with("get_") || !asked || *asked < 0 || *asked > 2)
        return std::nullopt;
    const auto dimension = static_cast<std::size_t>(*asked);
    if (name == "get_sub_group_local_id")
        return Polynomial(Symbol{Kind::id, of_lanes});
    if (name == "get_sub_group_size" || name == "get_max_sub_group_size")
        return extent(of_lanes);
    if (scope_ == Scope::sub_group)
        return position_in_sub_group(name, dimension);
    const Polynomial size = extent(dimension);
    const Polynomial group(Symbol{Kind::stride, dimension});
    const Polynomial groups(Symbol{Kind::uniform, dimension});
    const Polynomial linear_id =
        shape_ ? (local_id(2) * extent(1) + local_id(1)) * size + local_id(0) : Polynomial(Symbol{Kind::id, 0});
    const std::map<std::string_view, Polynomial> positions{
        {"get_local_id", local_id(dimension)},
        {"get_local_size", size},
        {"get_enqueued_local_size", size},
        {"get_group_id", group},
        {"get_num_groups", groups},
        {"get_global_id", group * size + local_id(dimension)},
        {"get_global_size", groups * size},
        {"get_global_offset", Polynomial()},
        {"get_local_linear_id", linear_id},
        {"get_global_linear_id", group * size + linear_id},
        {"get_sub_group_id", Polynomial(Symbol{Kind::id, of_sub_groups})},
        {"get_num_sub_groups", extent(of_sub_groups)}};
    const auto found = positions.find(name);
    return found != positions.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<WorkGroup::Bounds> WorkGroup::bounds(const Polynomial& value) const {
    if (value.has(Kind::stride) || value.has(Kind::uniform) || value.has(Kind::varying))
        return std::nullopt;
    Bounds found;
    for (const auto& [product, factor] : value.terms()) {
        const Polynomial term(product, factor);
        const Polynomial first = term.with(Kind::id, [](std::size_t /*index*/) { return Polynomial(); });
        const Polynomial last = term.with(Kind::id, [&](std::size_t index) { return extent(index) - Polynomial(1); });
        found = {found.low + (factor > 0 ? first : last), found.high + (factor > 0 ? last : first)};
    }
    return found.low.is_small() && found.high.is_small() ? std::optional(found) : std::nullopt;
}

/// In `get_group_id(0) * 64 + get_local_id(0)`, the ids are meant to fill the 64.
bool WorkGroup::may_fill_block(const Polynomial& offset, std::int64_t unit) const {
    const auto [low, high] = bounds(offset).value_or(Bounds{});
    const auto usual_width =
        (high - low).with(Kind::extent, [](std::size_t /*index*/) { return Polynomial(smallest_usual_stride); });
    if (usual_width.constant() >= unit || (high - low).constant() || !(low.constant() || high.constant()))
        return false;
    const std::int64_t start = low.constant() ? *low.constant() : -1 - *high.constant();
    const Polynomial ids = offset - (low.constant() ? low : high);
    return start - rounded_down(start, unit) < ids.unit().terms().begin()->second;
}

bool WorkGroup::stays_in_block(const Polynomial& value, const Polynomial& unit) const {
    const Polynomial offset = value - value.uniform_part();
    const auto range = bounds(offset);
    if (!range || unit == Polynomial())
        return false;
    const auto starts_at = [&](const Polynomial& start) {
        return is_never_negative(range->low - start) && is_never_negative(start + unit - Polynomial(1) - range->high);
    };
    const auto low = range->low.constant();
    const auto size = unit.constant();
    return starts_at(Polynomial()) || starts_at(Polynomial() - unit) ||
           (low && size && starts_at(Polynomial(rounded_down(*low, *size)))) ||
           (size && value.has(Kind::stride) && may_fill_block(offset, *size));
}

bool WorkGroup::has_uniform_sign(const Polynomial& value) const {
    const auto range = bounds(value);
    return !value.varies() ||
           (range && (is_never_negative(range->low) || is_never_negative(Polynomial(-1) - range->high))) ||
           stays_in_block(value, value.uniform_part().unit());
}

bool WorkGroup::has_uniform_quotient(const Polynomial& dividend, const Polynomial& divisor) const {
    if (divisor.varies() || !dividend.varies())
        return !divisor.varies();
    // A symbol keeps the divisor's terms apart from the dividend's.
    const Polynomial multiple = divisor * Polynomial(Symbol{Kind::uniform, 0, &divisor});
    if (stays_in_block(dividend, (dividend.uniform_part() + multiple).unit()))
        return true;
    if (shape_ || divisor.constant() < smallest_usual_divisor || !dividend.has(Kind::stride))
        return false;
    const Polynomial guessed = dividend.with(Kind::extent, [&](std::size_t /*index*/) { return divisor; });
    return guessed.is_small() && stays_in_block(guessed, (guessed.uniform_part() + multiple).unit());
}

} // namespace clport::flow
