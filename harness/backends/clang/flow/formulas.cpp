#include "backends/clang/flow/formulas.hpp"

#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

using Kind = Symbol::Kind;

/// Values that lie a shared amount apart keep their ids, and what divides that amount.
Formula merged(const Formula& first, const Formula& second, bool is_divergent, Symbol symbol) {
    const Formula distance = second - first;
    if (distance == Formula())
        return first;
    if (is_divergent || distance.varies() || !first.is_small()) {
        symbol.kind = Kind::own;
        return Formula(symbol);
    }
    symbol.kind = first.varies() ? Kind::stride : Kind::shared;
    return first + distance.unit() * Formula(symbol);
}

} // namespace

Formulas::Formulas(Context context, const FunctionDecl& function, const CFG& graph,
                   const std::vector<Components>& arguments)
    : context_(std::move(context)), body_(context_.functions.body(function)), exits_(graph.getNumBlockIDs()) {
    for (unsigned index = 0; index < arguments.size(); ++index)
        assign(function.getParamDecl(index), arguments[index]);
    exits_[graph.getEntry().getBlockID()] = state_;
    constexpr int most_rounds = 64;
    bool has_changed = true;
    for (int round = 0; round < most_rounds && std::exchange(has_changed, false); ++round) {
        // Clang numbers the blocks from the end.
        for (const CFGBlock* block : llvm::reverse(graph))
            has_changed |= run_block(*block);
    }
    if (has_changed) {
        values_.clear();
        uniform_.clear();
    }
}

std::optional<Formulas::State> Formulas::state_on_entry(const CFGBlock& block) const {
    std::vector<const CFGBlock*> before;
    for (const CFGBlock* each : block.preds()) {
        if (each != nullptr && exits_[each->getBlockID()])
            before.push_back(each);
    }
    if (before.empty())
        return std::nullopt;
    // The way into a loop comes first, so that a counter stays its first value plus steps.
    std::ranges::sort(before, std::greater(), &CFGBlock::getBlockID);
    const bool joins_work_items =
        llvm::any_of(before, [&](const CFGBlock* each) { return context_.is_divergent(*each); });
    State state = *exits_[before.front()->getBlockID()];
    for (const CFGBlock* other : llvm::drop_begin(before)) {
        const bool is_next_round = other->getLoopTarget() != nullptr;
        const bool is_divergent = is_next_round ? context_.is_divergent(*other) : joins_work_items;
        const State& theirs = *exits_[other->getBlockID()];
        std::erase_if(state, [&](const auto& entry) { return !theirs.contains(entry.first); });
        for (auto& [variable, value] : state) {
            for (std::size_t index = 0; index < value.size(); ++index) {
                value[index] = merged(value[index], theirs.at(variable).at(index), is_divergent,
                                      {Kind::own, other->getBlockID() * value.size() + index, &block, variable});
            }
        }
    }
    return state;
}

bool Formulas::run_block(const CFGBlock& block) {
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
        const bool differs = context_.is_divergent(block) || context_.differs(*expression);
        values_[expression] = {Formula(Symbol{differs ? Kind::own : Kind::shared, 0, expression})};
    }
    return std::exchange(exits_[block.getBlockID()], state_) != state_;
}

void Formulas::visit(const Stmt& statement) {
    if (const auto* expression = dyn_cast<Expr>(&statement)) {
        Components value = derive(*expression);
        if (!llvm::all_of(value, std::mem_fn(&Formula::is_small)))
            value.clear();
        if (!value.empty() && llvm::none_of(value, std::mem_fn(&Formula::varies)))
            uniform_.insert(expression);
        else
            uniform_.erase(expression);
        values_[expression] = std::move(value);
    } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
        if (const auto* variable = dyn_cast<VarDecl>(*declarations->decl_begin()))
            assign(variable, variable->hasInit() ? of(*variable->getInit()) : Components());
    } else if (const auto* exit = dyn_cast<ReturnStmt>(&statement); exit != nullptr && exit->getRetValue() != nullptr) {
        result_ = of(*exit->getRetValue());
    }
}

void Formulas::assign(const VarDecl* variable, const Components& value) {
    const auto* vector = variable->getType()->getAs<VectorType>();
    const bool is_followed = variable->hasLocalStorage() && !is_local(variable->getType()) &&
                             !variable->getType()->isAggregateType() && !body_.is_address_taken(*variable);
    if (is_followed && value.size() == (vector != nullptr ? vector->getNumElements() : 1) &&
        llvm::all_of(value, std::mem_fn(&Formula::is_small)))
        state_[variable] = value;
    else
        state_.erase(variable);
}

} // namespace clport::flow
