#include "backends/clang/flow/trace/tracer.hpp"
#include <clang/Basic/SourceManager.h>
#include <functional>
#include <llvm/ADT/Sequence.h>

#include <tuple>
#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

/// Of a loop that uses local memory or barriers, and of any other.
constexpr int most_iterations = 600;
constexpr int most_private_iterations = 16;

/// Adds the parts of a statement that run whenever it does.
void add_unconditional(const Stmt* statement, std::vector<const Expr*>& found) {
    const auto* expression = dyn_cast_or_null<Expr>(statement);
    const auto* binary = expression != nullptr ? dyn_cast<BinaryOperator>(expression->IgnoreParens()) : nullptr;
    if (isa_and_nonnull<CompoundStmt>(statement) || (binary != nullptr && binary->isCommaOp())) {
        for (const Stmt* child : binary != nullptr ? binary->children() : statement->children())
            add_unconditional(child, found);
    } else if (expression != nullptr) {
        found.push_back(expression->IgnoreParens());
    }
}

template <class Node>
bool holds_any(const Stmt& statement) {
    bool is_found = false;
    for_each_node(statement, [&](const Stmt& node) { is_found |= isa<Node>(node); });
    return is_found;
}

/// Whether a condition in the body names one of the variables, so that some iterations may do what others do not.
bool branches_on(const Stmt& body, const std::vector<const VarDecl*>& variables) {
    bool is_found = false;
    for_each_node(body, [&](const Stmt& node) {
        const Expr* condition = isa<IfStmt>(node)                ? cast<IfStmt>(node).getCond()
                                : isa<SwitchStmt>(node)          ? cast<SwitchStmt>(node).getCond()
                                : isa<ConditionalOperator>(node) ? cast<ConditionalOperator>(node).getCond()
                                                                 : nullptr;
        is_found |= condition != nullptr &&
                    llvm::any_of(variables, [&](const VarDecl* each) { return names(*condition, *each); });
    });
    return is_found;
}

} // namespace

struct Tracer::Changes {
    /// The private variables that a loop may write, once for each place that may.
    std::vector<const VarDecl*> variables;
    /// Depends on all that it reads.
    Value inputs;
};

Tracer::Changes Tracer::changes_in(const Stmt& loop) {
    llvm::DenseSet<const Expr*> only_read;
    Changes changes;
    for_each_node(loop, [&](const Stmt& node) {
        if (const auto* cast = dyn_cast<CastExpr>(&node); cast != nullptr && cast->getCastKind() == CK_LValueToRValue)
            only_read.insert(cast->getSubExpr()->IgnoreParens());
        const auto* reference = dyn_cast<DeclRefExpr>(&node);
        const VarDecl* named = variable_of(reference);
        if (named == nullptr || !named->hasLocalStorage())
            return;
        const Value value = variable(*named);
        if (changes.inputs.value_number.is_uniform())
            changes.inputs.value_number = value.identity();
        if (value.memory == Memory::private_variable)
            changes.variables.push_back(value.object);
        if (!only_read.contains(reference))
            changes.variables.push_back(named);
    });
    return changes;
}

std::vector<Tracer::Induction> Tracer::find_inductions(const Loop& loop, const Changes& changes,
                                                       const State& previous) {
    std::vector<const Expr*> updates;
    add_unconditional(loop.step, updates);
    if (!holds_any<ContinueStmt>(*loop.body))
        add_unconditional(loop.body, updates);
    std::vector<Induction> inductions;
    for (const Expr* update : updates) {
        const VarDecl* named = variable_of(changed_by(*update));
        const auto* sum = dyn_cast<CompoundAssignOperator>(update);
        const auto is_in_amount = [&](const VarDecl* each) { return names(*sum->getRHS(), *each); };
        const bool adds_invariant = sum != nullptr &&
                                    (sum->getOpcode() == BO_AddAssign || sum->getOpcode() == BO_SubAssign) &&
                                    llvm::none_of(changes.variables, is_in_amount);
        if (named == nullptr || llvm::count(changes.variables, named) != 1 ||
            !(adds_invariant || constant_step(*update, ast_)))
            continue;
        const std::size_t slot = slot_of(*named);
        const Value now = variable(*named);
        if (slot < previous.variables.size() && previous.variables[slot] != nullptr &&
            previous.variables[slot]->is_exact() && now.is_exact())
            inductions.push_back({named, now, combined(BO_Sub, now, *previous.variables[slot])});
    }
    return inductions;
}

bool Tracer::goes_on_after(const Loop& loop, const std::vector<Induction>& inductions, std::int64_t count) {
    const auto holds_for_all = [&](const Value& truth) {
        return truth.is_exact() && llvm::all_of(llvm::seq<std::size_t>(0, count_), [&](std::size_t item) {
                   return !state_.active[item] || truth.number[item] != 0;
               });
    };
    for (const auto& [named, start, step] : inductions) {
        const Value value = combined(BO_Add, start, combined(BO_Mul, exact(count), step));
        // Past a wrap the condition may hold again, and a search would miss where it first fails.
        const Value is_negative = combined(BO_LT, value, exact(0));
        if (!holds_for_all(combined(BO_EQ, converted(value, named->getType(), ast_), value)) ||
            (named->getType()->isUnsignedIntegerType() && !holds_for_all(combined(BO_EQ, is_negative, exact(0)))))
            return false;
        assign(*named, value);
    }
    return holds_for_all(evaluate(*loop.condition));
}

void Tracer::fast_forward(const Loop& loop, const State& previous, std::int64_t affordable) {
    constexpr std::int64_t most_skipped = std::int64_t{1} << 32;
    const auto* test =
        loop.condition != nullptr ? dyn_cast<BinaryOperator>(loop.condition->IgnoreParenImpCasts()) : nullptr;
    if (test == nullptr || !test->isRelationalOp() || test->HasSideEffects(ast_, false) ||
        functions_.effects(*test).uses_local_memory || functions_.effects(loop.statement).may_jump ||
        holds_any<BreakStmt>(*loop.body))
        return;
    const State before = state_;
    Changes all = changes_in(*loop.body);
    if (loop.step != nullptr)
        append(all.variables, changes_in(*loop.step).variables);
    const std::vector<Induction> inductions = find_inductions(loop, all, previous);
    std::vector<const VarDecl*> stepped;
    llvm::transform(inductions, std::back_inserter(stepped), std::mem_fn(&Induction::variable));
    bool loses_index = false;
    for (const VarDecl* named : all.variables) {
        const bool is_declared_outside =
            ast_.getSourceManager().isBeforeInTranslationUnit(named->getLocation(), loop.body->getBeginLoc());
        loses_index |= is_declared_outside && variable(*named).is_exact() && !contains(stepped, named);
        assign(*named, unknown_from(variable(*named)));
    }
    std::int64_t count = 0;
    std::int64_t stride = 1;
    for (; stride < most_skipped && goes_on_after(loop, inductions, stride); stride *= 2)
        count = stride;
    for (std::int64_t half = count / 2; half > 0; half /= 2)
        count += goes_on_after(loop, inductions, count + half) ? half : 0;
    if (stride == most_skipped || count <= std::max<std::int64_t>(affordable, 0)) {
        state_ = before;
        return;
    }
    goes_on_after(loop, inductions, count);
    assume_barriers(loop.body);
    memory_.note_unknown_write(nullptr);
    if (loses_index || branches_on(*loop.body, stepped))
        memory_.observations().note_gap("it skipped the middle of a long loop, whose iterations differ");
}

void Tracer::forget_changes(const State& before) {
    for (std::size_t slot = 0; slot < std::min(before.variables.size(), state_.variables.size()); ++slot) {
        auto& own = state_.variables[slot];
        if (own != nullptr && own != before.variables[slot])
            own = std::make_shared<const Value>(unknown_from(*own));
    }
}

Guesses Tracer::test_loop(const Loop& loop, bool is_first) {
    if (loop.condition == nullptr || state_.active.none())
        return 0;
    const Value condition = evaluate(*loop.condition);
    note_test(*loop.condition, condition, *loop.body);
    State staying = split(condition);
    std::swap(state_, staying);
    jump(&loop.statement);
    state_ = std::move(staying);
    if (is_first && state_.active.none() && condition.guesses != 0)
        assume_barriers(loop.body);
    return condition.guesses;
}

/// A loop with no local access or barrier takes most of a kernel's time and shows no race. Unless it is small enough to
/// be computing an index, it is skipped, and what it may write becomes unknown.
bool Tracer::skip_loop(const Stmt& loop) {
    constexpr std::size_t largest_for_index = 32;
    const Effects& effects = functions_.effects(loop);
    if (effects.uses_local_memory || effects.group_call != nullptr || effects.may_jump ||
        effects.size <= largest_for_index)
        return false;
    spend(effects.size / 16);
    assume_barriers(&loop);
    const Changes changes = changes_in(loop);
    for (const VarDecl* changed : changes.variables)
        assign(*changed, unknown_from(variable(*changed), changes.inputs));
    return true;
}

bool Tracer::may_have_left(const Loop& loop) {
    const auto left = parked_.find(&loop.statement);
    return left != parked_.end() && state_.active.any() && (state_.active & ~left->second.active).none();
}

void Tracer::run_iterations(const Loop& loop) {
    const Effects& effects = functions_.effects(loop.statement);
    const std::size_t writes_before = writes_;
    int exact_iterations =
        effects.uses_local_memory || effects.group_call != nullptr ? most_iterations : most_private_iterations;
    State previous;
    const std::int64_t budget_before = budget_;
    // What follows a long loop must get its share of the budget.
    std::optional<int> skips_at;
    for (int iteration = 0, doubtful_iterations = 0; state_.active.any(); ++iteration) {
        if (iteration == skips_at) {
            const std::int64_t cost = std::max<std::int64_t>((budget_before - budget_) / iteration, 1);
            fast_forward(loop, previous, std::min<std::int64_t>(budget_ / 2 / cost, most_iterations - 2 - iteration));
        } else if (!skips_at && exact_iterations == most_iterations &&
                   (budget_ < budget_before / 4 * 3 || iteration == most_iterations - 8)) {
            previous = state_;
            skips_at = iteration + 1;
        }
        if (iteration == most_iterations)
            memory_.observations().note_gap("it followed a loop for only 600 iterations");
        if (iteration == exact_iterations - 1)
            previous = state_;
        else if (iteration == exact_iterations)
            forget_changes(previous);
        const Guesses guesses = iteration > 0 || !isa<DoStmt>(loop.statement) ? test_loop(loop, iteration == 0) : 0;
        // A guessed bound may be more than the kernel allows, and further iterations that only read add little.
        if (iteration == small_argument && guesses != 0 && effects.group_call == nullptr) {
            loop_guesses_ |= guesses;
            exact_iterations = writes_ == writes_before ? 2 * small_argument : exact_iterations;
        }
        // Once the trip count is unknown, two more iterations show every loop-carried race.
        if ((may_have_left(loop) && ++doubtful_iterations > 2) || iteration > exact_iterations + 2) {
            state_ = {};
            assume_barriers(loop.body);
            if (writes_ != writes_before)
                memory_.note_unknown_write(nullptr);
        }
        execute(loop.body);
        arrive(loop.body);
        execute(loop.step);
    }
}

void Tracer::execute_loop(const Loop& loop) {
    if (skip_loop(loop.statement))
        return;
    const Items certain_before = state_.certain;
    const auto outer = std::tuple(break_target_, continue_target_, loop_guesses_);
    break_target_ = &loop.statement;
    continue_target_ = loop.body;
    run_iterations(loop);
    std::tie(break_target_, continue_target_, loop_guesses_) = outer;
    arrive(&loop.statement);
    // What follows a spin on an atomic may be under a lock.
    if (loop.condition == nullptr || !functions_.effects(*loop.condition).uses_atomics)
        regain_certainty(certain_before);
}

} // namespace clport::flow
