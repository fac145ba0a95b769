#include "backends/clang/flow/uniformity/polynomials.hpp"

#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

using Kind = Symbol::Kind;

/// How much is known to divide a difference: extents first, and then the number.
std::pair<std::size_t, std::int64_t> divisibility(const Polynomial& difference) {
    const Polynomial unit = difference.unit();
    if (unit == Polynomial())
        return {SIZE_MAX, 0};
    return {unit.terms().begin()->first.size(), unit.terms().begin()->second};
}

/// `value` where `zero` is 0, in the form that is most like `other`. Where `n % s` is 0, n is a multiple of s.
Polynomial most_like(const Polynomial& other, const Polynomial& value, const Polynomial& zero) {
    Polynomial best = value;
    for (const Polynomial& form : {value + zero, value - zero}) {
        if (!zero.varies() && form.is_small() && other.is_small() &&
            divisibility(other - form) > divisibility(other - best))
            best = form;
    }
    return best;
}

} // namespace

/// The join at a merge point. Values whose difference is uniform keep their ids, and what divides the difference.
Polynomial Polynomials::joined(const Alternative& one, const Alternative& other, bool is_divergent, Symbol symbol) {
    if (one.value == other.value)
        return one.value;
    const Polynomial first = most_like(other.value, one.value, one.zero);
    const Polynomial distance = most_like(first, other.value, other.zero) - first;
    if (is_divergent || distance.varies() || !first.is_small()) {
        symbol.kind = Kind::varying;
        return Polynomial(symbol);
    }
    symbol.kind = first.varies() ? Kind::stride : Kind::uniform;
    return first + distance.unit() * Polynomial(symbol);
}

Polynomial Polynomials::zero_if(const Expr& condition, bool outcome) const {
    const Expr& bare = *condition.IgnoreParenImpCasts();
    if (const auto* negation = dyn_cast<UnaryOperator>(&bare); negation != nullptr && negation->getOpcode() == UO_LNot)
        return zero_if(*negation->getSubExpr(), !outcome);
    const Expr* tested = outcome ? nullptr : &condition;
    if (const auto* test = dyn_cast<BinaryOperator>(&bare); test != nullptr && test->isComparisonOp()) {
        // A remainder is not negative.
        const bool is_equal = test->getOpcode() == BO_EQ
                                  ? outcome
                                  : !outcome && (test->getOpcode() == BO_NE || test->getOpcode() == BO_GT);
        tested = is_equal && of(*test->getRHS()) == Components{Polynomial()} ? test->getLHS() : nullptr;
    }
    const Components value = tested != nullptr ? of(*tested) : Components();
    return value.size() == 1 && value.front().terms().size() > 1 ? value.front() : Polynomial();
}

Polynomial Polynomials::zero_on_edge(const CFGBlock& from, const CFGBlock& to) const {
    const auto next = successors(from);
    if (next.size() == 1 && from.pred_size() == 1 && *from.pred_begin() != nullptr &&
        successors(**from.pred_begin()).size() == 2)
        return zero_on_edge(**from.pred_begin(), from);
    const Expr* condition = from.getLastCondition();
    return next.size() == 2 && condition != nullptr &&
                   isa_and_nonnull<IfStmt, ConditionalOperator>(from.getTerminatorStmt())
               ? zero_if(*condition, next.front() == &to)
               : Polynomial();
}

Components Polynomials::result() const {
    const auto found = exit_.find(returned);
    return found != exit_.end() ? found->second : Components();
}

Polynomials::Polynomials(Context context, const FunctionDecl& function, const CFG& graph,
                         const std::vector<Components>& arguments)
    : context_(std::move(context)), body_(context_.functions.body(function)), exits_(graph.getNumBlockIDs()) {
    for (unsigned index = 0; index < arguments.size(); ++index)
        assign(function.getParamDecl(index), arguments[index]);
    exits_[graph.getEntry().getBlockID()] = state_;
    constexpr int most_iterations = 64;
    bool has_changed = true;
    for (int iteration = 0; iteration < most_iterations && std::exchange(has_changed, false); ++iteration) {
        // Clang numbers the blocks from the end.
        for (const CFGBlock* block : llvm::reverse(graph))
            has_changed |= run_block(*block);
    }
    if (!has_changed) {
        exit_ = exits_[graph.getExit().getBlockID()].value_or(State());
    } else {
        values_.clear();
        uniform_.clear();
    }
}

std::optional<Polynomials::State> Polynomials::state_on_entry(const CFGBlock& block) const {
    std::vector<const CFGBlock*> before;
    for (const CFGBlock* each : block.preds()) {
        if (each != nullptr && exits_[each->getBlockID()])
            before.push_back(each);
    }
    if (before.empty())
        return std::nullopt;
    // A loop's entry edge comes before its back edge, so that an induction variable stays its first value plus steps.
    std::ranges::sort(before, std::greater(), &CFGBlock::getBlockID);
    const bool joins_work_items =
        llvm::any_of(before, [&](const CFGBlock* each) { return context_.is_divergent(*each); });
    State state = *exits_[before.front()->getBlockID()];
    for (const CFGBlock* other : llvm::drop_begin(before)) {
        const bool is_next_round = other->getLoopTarget() != nullptr;
        const bool is_divergent = is_next_round ? context_.is_divergent(*other) : joins_work_items;
        const State& theirs = *exits_[other->getBlockID()];
        const Polynomial own_zero = before.size() == 2 ? zero_on_edge(*before.front(), block) : Polynomial();
        const Polynomial their_zero = zero_on_edge(*other, block);
        std::erase_if(state, [&](const auto& entry) {
            return !theirs.contains(entry.first) || theirs.at(entry.first).size() != entry.second.size();
        });
        for (auto& [variable, value] : state) {
            for (std::size_t index = 0; index < value.size(); ++index) {
                value[index] =
                    joined({value[index], own_zero}, {theirs.at(variable).at(index), their_zero}, is_divergent,
                           {Kind::varying, other->getBlockID() * value.size() + index, &block, variable});
            }
        }
    }
    return state;
}

bool Polynomials::run_block(const CFGBlock& block) {
    auto entry = state_on_entry(block);
    if (!entry)
        return false;
    state_ = std::move(*entry);
    for (const Stmt* element : elements(block)) {
        visit(*element);
        const auto* expression = dyn_cast<Expr>(element);
        if (expression == nullptr || expression->isLValue() || !of(*expression).empty() ||
            !(expression->getType()->isIntegerType() || expression->getType()->isPointerType()))
            continue;
        const bool varies = context_.is_divergent(block) || context_.varies(*expression);
        values_[expression] = {Polynomial(Symbol{varies ? Kind::varying : Kind::uniform, 0, expression})};
    }
    return std::exchange(exits_[block.getBlockID()], state_) != state_;
}

void Polynomials::visit(const Stmt& statement) {
    if (const auto* expression = dyn_cast<Expr>(&statement)) {
        Components value = derive(*expression);
        if (!llvm::all_of(value, std::mem_fn(&Polynomial::is_small)))
            value.clear();
        if (!value.empty() && llvm::none_of(value, std::mem_fn(&Polynomial::varies)))
            uniform_.insert(expression);
        else
            uniform_.erase(expression);
        values_[expression] = std::move(value);
    } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
        if (const auto* variable = dyn_cast<VarDecl>(*declarations->decl_begin()))
            assign(variable, variable->hasInit() ? of(*variable->getInit()) : Components());
    } else if (const auto* exit = dyn_cast<ReturnStmt>(&statement); exit != nullptr && exit->getRetValue() != nullptr) {
        if (Components value = of(*exit->getRetValue()); !value.empty())
            state_[returned] = std::move(value);
    }
}

void Polynomials::assign(const VarDecl* variable, const Components& value) {
    const auto* vector = variable->getType()->getAs<VectorType>();
    const bool is_followed = variable->hasLocalStorage() && !is_local(variable->getType()) &&
                             !variable->getType()->isAggregateType() && !body_.is_address_taken(*variable);
    if (is_followed && value.size() == (vector != nullptr ? vector->getNumElements() : 1) &&
        llvm::all_of(value, std::mem_fn(&Polynomial::is_small)))
        state_[variable] = value;
    else
        state_.erase(variable);
}

} // namespace clport::flow
