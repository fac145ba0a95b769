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

/// For a formula of extents, each of which is at least 1.
bool is_never_negative(const Formula& value) {
    const Formula from_zero = value.with(Kind::extent, [](std::size_t index) {
        return Formula(Symbol{Kind::extent, index}) + Formula(1);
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

bool WorkGroup::gives_different_ids(const CallExpr& call) const {
    const Builtin kind = builtin_kind(call);
    if (!is_id(kind) || spread_ == 0 || (scope_ == Scope::sub_group && kind != Builtin::lane))
        return false;
    const auto dimension = call.getNumArgs() == 1 ? constant_integer(*call.getArg(0), ast_) : std::nullopt;
    return !dimension || (*dimension >= 0 && *dimension < 3 && (spread_ >> *dimension & 1U) != 0);
}

Formula WorkGroup::extent(std::size_t index) const {
    if (scope_ == Scope::sub_group && index == of_lanes)
        return Formula(smallest_sub_group);
    return shape_ && index < 3 ? Formula(shape_->at(index)) : Formula(Symbol{Kind::extent, index});
}

Formula WorkGroup::local_id(std::size_t dimension) const {
    return (spread_ >> dimension & 1U) != 0 ? Formula(Symbol{Kind::id, dimension}) : Formula();
}

std::optional<Formula> WorkGroup::position_in_sub_group(std::string_view name, std::size_t dimension) const {
    const bool is_linear = name.ends_with("_linear_id") || (dimension == 0 && name.ends_with("al_id"));
    if (!is_linear)
        return std::nullopt;
    const Formula start(Symbol{Kind::shared, name.starts_with("get_local") ? 0U : 1U, this});
    return start * extent(of_lanes) + Formula(Symbol{Kind::id, of_lanes});
}

/// The global offset is taken to be 0, since only those who use it can tell.
std::optional<Formula> WorkGroup::position(const CallExpr& call) const {
    const std::string_view name = builtin_name(call);
    const auto asked =
        call.getNumArgs() == 1 ? constant_integer(*call.getArg(0), ast_) : std::optional<std::int64_t>(0);
    if (!name.starts_with("get_") || !asked || *asked < 0 || *asked > 2)
        return std::nullopt;
    const auto dimension = static_cast<std::size_t>(*asked);
    if (name == "get_sub_group_local_id")
        return Formula(Symbol{Kind::id, of_lanes});
    if (name == "get_sub_group_size" || name == "get_max_sub_group_size")
        return extent(of_lanes);
    if (scope_ == Scope::sub_group)
        return position_in_sub_group(name, dimension);
    const Formula size = extent(dimension);
    const Formula group(Symbol{Kind::stride, dimension});
    const Formula groups(Symbol{Kind::shared, dimension});
    const Formula linear_id =
        shape_ ? (local_id(2) * extent(1) + local_id(1)) * size + local_id(0) : Formula(Symbol{Kind::id, 0});
    const std::map<std::string_view, Formula> positions{{"get_local_id", local_id(dimension)},
                                                        {"get_local_size", size},
                                                        {"get_enqueued_local_size", size},
                                                        {"get_group_id", group},
                                                        {"get_num_groups", groups},
                                                        {"get_global_id", group * size + local_id(dimension)},
                                                        {"get_global_size", groups * size},
                                                        {"get_global_offset", Formula()},
                                                        {"get_local_linear_id", linear_id},
                                                        {"get_global_linear_id", group * size + linear_id},
                                                        {"get_sub_group_id", Formula(Symbol{Kind::id, of_sub_groups})},
                                                        {"get_num_sub_groups", extent(of_sub_groups)}};
    const auto found = positions.find(name);
    return found != positions.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<WorkGroup::Bounds> WorkGroup::bounds(const Formula& value) const {
    if (value.has(Kind::stride) || value.has(Kind::shared) || value.has(Kind::own))
        return std::nullopt;
    Bounds found;
    for (const auto& [product, factor] : value.terms()) {
        const Formula term(product, factor);
        const Formula first = term.with(Kind::id, [](std::size_t /*index*/) { return Formula(); });
        const Formula last = term.with(Kind::id, [&](std::size_t index) { return extent(index) - Formula(1); });
        found = {found.low + (factor > 0 ? first : last), found.high + (factor > 0 ? last : first)};
    }
    return found.low.is_small() && found.high.is_small() ? std::optional(found) : std::nullopt;
}

/// In `get_group_id(0) * 64 + get_local_id(0)`, the ids are meant to fill the 64.
bool WorkGroup::may_fill_block(const Formula& offset, std::int64_t unit) const {
    const auto [low, high] = bounds(offset).value_or(Bounds{});
    const auto usual_width =
        (high - low).with(Kind::extent, [](std::size_t /*index*/) { return Formula(smallest_usual_stride); });
    if (usual_width.constant() >= unit || (high - low).constant() || !(low.constant() || high.constant()))
        return false;
    const std::int64_t start = low.constant() ? *low.constant() : -1 - *high.constant();
    const Formula ids = offset - (low.constant() ? low : high);
    return start - rounded_down(start, unit) < ids.unit().terms().begin()->second;
}

bool WorkGroup::stays_in_block(const Formula& value, const Formula& unit) const {
    const Formula offset = value - value.shared_part();
    const auto range = bounds(offset);
    if (!range || unit == Formula())
        return false;
    const auto starts_at = [&](const Formula& start) {
        return is_never_negative(range->low - start) && is_never_negative(start + unit - Formula(1) - range->high);
    };
    const auto low = range->low.constant();
    const auto size = unit.constant();
    return starts_at(Formula()) || starts_at(Formula() - unit) ||
           (low && size && starts_at(Formula(rounded_down(*low, *size)))) ||
           (size && value.has(Kind::stride) && may_fill_block(offset, *size));
}

bool WorkGroup::has_one_sign(const Formula& value) const {
    const auto range = bounds(value);
    return !value.varies() ||
           (range && (is_never_negative(range->low) || is_never_negative(Formula(-1) - range->high))) ||
           stays_in_block(value, value.shared_part().unit());
}

bool WorkGroup::has_one_quotient(const Formula& dividend, const Formula& divisor) const {
    if (divisor.varies() || !dividend.varies())
        return !divisor.varies();
    // A symbol keeps the divisor's terms apart from the dividend's.
    const Formula multiple = divisor * Formula(Symbol{Kind::shared, 0, &divisor});
    if (stays_in_block(dividend, (dividend.shared_part() + multiple).unit()))
        return true;
    if (shape_ || divisor.constant() < smallest_usual_divisor || !dividend.has(Kind::stride))
        return false;
    const Formula guessed = dividend.with(Kind::extent, [&](std::size_t /*index*/) { return divisor; });
    return guessed.is_small() && stays_in_block(guessed, (guessed.shared_part() + multiple).unit());
}

} // namespace clport::flow
