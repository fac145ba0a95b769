#include "backends/clang/flow/trace/tracer.hpp"

#include <utility>

namespace clport::flow {

using namespace clang;

void Tracer::execute_block(const CompoundStmt& block) {
    constexpr int most_jumps_back = 64;
    const auto is_awaited = [&](const Stmt* statement) {
        const auto* label = dyn_cast<LabelStmt>(statement);
        return label != nullptr && parked_.count(label->getDecl()) != 0;
    };
    int jumps_back = 0;
    for (const auto* next = block.body_begin(); next != block.body_end();
         next = std::find_if(block.body_begin(), block.body_end(), is_awaited)) {
        if (jumps_back++ == most_jumps_back)
            give_up("a goto jumps back more than 64 times");
        if (jumps_back > 1)
            jump(&block);
        for (; next != block.body_end(); ++next)
            execute(*next);
    }
    arrive(&block);
}

void Tracer::note_test(const Expr& condition, const Value& value, const Stmt& guarded) {
    const Effects& effects = functions_.effects(guarded);
    Observations& seen = memory_.observations();
    if (effects.uses_local_memory && effects.group_call == nullptr)
        seen.guesses |= value.guesses;
    const auto* test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
    if (!effects.uses_local_memory || test == nullptr || (test->getOpcode() != BO_GE && test->getOpcode() != BO_GT))
        return;
    const auto* call = dyn_cast<CallExpr>(&functions_.body(*calls_.back()).source_of(*test->getLHS()));
    seen.skips_for_size |=
        call != nullptr && builtin_name(*call) == "get_local_size" && value.is_exact() && value.number[0] == 0;
}

void Tracer::execute_if(const IfStmt& branch) {
    const Items certain_before = state_.certain;
    const bool was_for_atomic = reads_for_atomic_;
    reads_for_atomic_ |=
        functions_.effects(*branch.getThen()).uses_atomics && functions_.effects(branch).group_call == nullptr;
    const Value condition = evaluate(*branch.getCond());
    reads_for_atomic_ = was_for_atomic;
    note_test(*branch.getCond(), condition, *branch.getThen());

    State others = split(condition, branch.getCond());
    for (const Stmt* side : {branch.getThen(), branch.getElse()}) {
        const bool is_skipped = state_.active.none();
        execute(side);
        if (!condition.is_exact() || (is_skipped && condition.guesses != 0))
            assume_barriers(side);
        std::swap(state_, others);
    }
    join(std::move(others));
    regain_certainty(certain_before);
}

void Tracer::execute_switch(const SwitchStmt& cases) {
    const Items certain_before = state_.certain;
    const Value selector = evaluate(*cases.getCond());
    const void* otherwise = &cases;
    for (const SwitchCase* label = cases.getSwitchCaseList(); label != nullptr; label = label->getNextSwitchCase()) {
        const auto* one = dyn_cast<CaseStmt>(label);
        if (one == nullptr) {
            otherwise = label;
            continue;
        }
        const Value from_first = combined(BO_GE, selector, evaluate(*one->getLHS()));
        const Value to_last =
            combined(BO_LE, selector, evaluate(one->getRHS() != nullptr ? *one->getRHS() : *one->getLHS()));
        State others = split(combined(BO_And, from_first, to_last));
        jump(label);
        state_ = std::move(others);
    }
    jump(otherwise);
    const void* outer = std::exchange(break_target_, &cases);
    const bool is_doubtful = !selector.is_exact() || selector.guesses != 0;
    // A barrier in one case would make its accesses certain, and they would seem to race with the next case's.
    if (!selector.is_exact() && functions_.effects(cases).group_call != nullptr)
        give_up("a switch on data holds a barrier");
    execute(cases.getBody());
    break_target_ = outer;
    arrive(&cases);
    if (is_doubtful)
        assume_barriers(&cases);
    regain_certainty(certain_before);
}

void Tracer::execute_jump(const Stmt& statement) {
    if (const auto* exit = dyn_cast<ReturnStmt>(&statement)) {
        if (exit->getRetValue() != nullptr)
            assign(*calls_.back(), evaluate(*exit->getRetValue()));
        jump(calls_.back());
    } else if (const auto* go = dyn_cast<GotoStmt>(&statement)) {
        jump(go->getLabel());
    } else {
        jump(isa<BreakStmt>(statement) ? break_target_ : continue_target_);
    }
}

/// The barriers of all GPUs' assembly languages have "bar" or "sync" in their names.
void Tracer::execute_assembly(const GCCAsmStmt& assembly) {
    for (const Stmt* operand : static_cast<const Stmt&>(assembly).children())
        clobber(evaluate(*cast<Expr>(operand)));
    const std::string text = lower(assembly.getAsmString()->getString().str());
    if (contains(text, "bar") || contains(text, "sync"))
        call_opaque();
}

void Tracer::execute(const Stmt* statement) {
    if (statement == nullptr)
        return;
    // Work-items may be parked at a label, so these run even if none is active.
    if (const auto* block = dyn_cast<CompoundStmt>(statement)) {
        execute_block(*block);
    } else if (const auto* label = dyn_cast<LabelStmt>(statement)) {
        arrive(label->getDecl());
        execute(label->getSubStmt());
    } else if (const auto* one_case = dyn_cast<SwitchCase>(statement)) {
        arrive(one_case);
        execute(one_case->getSubStmt());
    } else if (state_.active.none() || isa<NullStmt>(statement)) {
        return;
    } else if (const auto* expression = dyn_cast<Expr>(statement)) {
        discarded_ = expression->IgnoreParenCasts();
        evaluate(*expression);
    } else if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
        for (const Decl* declaration : declarations->decls()) {
            if (const auto* declared = dyn_cast<VarDecl>(declaration);
                declared != nullptr && declared->hasLocalStorage())
                assign(*declared,
                       declared->hasInit() ? evaluate(*declared->getInit()) : Value{.knowledge = Knowledge::unset});
        }
    } else if (const auto* branch = dyn_cast<IfStmt>(statement)) {
        execute_if(*branch);
    } else if (const auto* cases = dyn_cast<SwitchStmt>(statement)) {
        execute_switch(*cases);
    } else if (const auto* counted = dyn_cast<ForStmt>(statement)) {
        execute(counted->getInit());
        execute_loop({*counted, counted->getCond(), counted->getBody(), counted->getInc()});
    } else if (const auto* tested_first = dyn_cast<WhileStmt>(statement)) {
        execute_loop({*tested_first, tested_first->getCond(), tested_first->getBody(), nullptr});
    } else if (const auto* tested_last = dyn_cast<DoStmt>(statement)) {
        execute_loop({*tested_last, tested_last->getCond(), tested_last->getBody(), nullptr});
    } else if (const auto* attributed = dyn_cast<AttributedStmt>(statement)) {
        execute(attributed->getSubStmt());
    } else if (isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(statement)) {
        execute_jump(*statement);
    } else if (const auto* assembly = dyn_cast<GCCAsmStmt>(statement); assembly != nullptr && !assembly->isAsmGoto()) {
        execute_assembly(*assembly);
    } else {
        give_up("it has a computed goto");
    }
}

} // namespace clport::flow
