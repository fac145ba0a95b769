#include "backends/clang/flow/trace/tracer.hpp"

#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

/// Sizes are also passed as vectors and in structs.
Value filled_with(const Value& integer, QualType type, const ASTContext& ast) {
    if (type->isIntegerType())
        return converted(integer, type, ast);
    Value whole;
    const auto add = [&](std::int64_t offset, QualType part) {
        if (part->isIntegerType())
            whole = with_member(whole, offset, size_of(part, ast), converted(integer, part, ast));
    };
    if (const auto* vector = type->getAs<VectorType>()) {
        for (std::int64_t index = 0; index < vector->getNumElements(); ++index)
            add(index * size_of(vector->getElementType(), ast), vector->getElementType());
    } else if (const RecordDecl* record = type->getAsRecordDecl(); record != nullptr && size_of(type, ast) > 0) {
        for (const FieldDecl* field : record->fields())
            add(static_cast<std::int64_t>(ast.getFieldOffset(field) / ast.getCharWidth()), field->getType());
    }
    return whole;
}

} // namespace

Tracer::Tracer(Functions& functions, const Launch& launch, std::int64_t budget)
    : functions_(functions), ast_(functions.ast()), launch_(launch), count_(static_cast<std::size_t>(launch.size())),
      budget_(budget), memory_(ast_, launch.sub_group_size) {
    state_.active = state_.certain = ~Items() >> (most_items - count_);
}

Observations Tracer::run(const FunctionDecl& kernel) {
    constexpr std::int64_t widest_usual_tile = 32;
    const std::int64_t large = 2 * std::max({launch_.shape[0], launch_.shape[1], launch_.shape[2], widest_usual_tile});
    std::vector<Value> arguments;
    for (const ParmVarDecl* parameter : kernel.parameters()) {
        const QualType type = parameter->getType();
        const Guesses guess = Guesses{1} << std::min<std::size_t>(arguments.size(), 62);
        const Value integer = exact((launch_.varied & guess) != 0 ? launch_.argument : large, guess);
        arguments.push_back(
            type->isPointerType()
                ? start_of(is_local(type->getPointeeType()) ? Memory::local : Memory::buffer, *parameter)
                : filled_with(integer, type, ast_));
    }
    try {
        call_function(kernel, arguments);
    } catch (const End&) {
        // The trace is cut short, so a read of an unwritten element may yet have found its write.
        memory_.note_unknown_write(nullptr);
    }
    memory_.barrier();
    return std::move(memory_.observations());
}

void Tracer::give_up(std::string_view why) {
    memory_.observations().note_gap(why);
    throw End();
}

void Tracer::spend(std::size_t steps) {
    budget_ -= static_cast<std::int64_t>(steps);
    Observations& seen = memory_.observations();
    seen.has_ended_early = seen.has_collision && !seen.races.empty() && launch_.size() > wavefront;
    if (budget_ < 0)
        give_up("the trace of a work-group stopped at its limit of steps");
    if (seen.has_ended_early || seen.leaves_array || (seen.reads_unwritten && !seen.races.empty()))
        throw End();
}

std::size_t Tracer::slot_of(const Decl& declaration) {
    const std::size_t slot = slots_.try_emplace(&declaration, slots_.size()).first->second;
    state_.variables.resize(std::max(state_.variables.size(), slot + 1));
    return slot;
}

Value Tracer::variable(const Decl& declaration) {
    const std::size_t slot = slot_of(declaration);
    return state_.variables[slot] != nullptr ? *state_.variables[slot] : Value{.knowledge = Knowledge::unset};
}

void Tracer::assign(const Decl& declaration, Value value) {
    const std::size_t slot = slot_of(declaration);
    state_.variables[slot] = std::make_shared<const Value>(std::move(value));
}

void Tracer::join(State other) {
    if (other.active.none())
        return;
    if (state_.active.none()) {
        state_ = std::move(other);
        return;
    }
    state_.variables.resize(std::max(state_.variables.size(), other.variables.size()));
    for (std::size_t slot = 0; slot < other.variables.size(); ++slot) {
        auto& own = state_.variables[slot];
        const auto& theirs = other.variables[slot];
        if (own == nullptr) {
            own = theirs;
        } else if (theirs != nullptr && theirs != own) {
            spend(1);
            own = std::make_shared<const Value>(joined(*own, state_.active, *theirs, other.active, count_));
        }
    }
    state_.active |= other.active;
    state_.certain |= other.certain;
    state_.plausible |= other.plausible;
}

/// Many work-items' data may pass a relational test. A flag or an equality may be there to select just one.
bool Tracer::is_threshold(const Expr& condition) {
    const auto* test = dyn_cast<BinaryOperator>(&functions_.body(*calls_.back()).source_of(condition));
    if (test == nullptr || !test->isLogicalOp())
        return test != nullptr && test->isRelationalOp();
    const auto is_relation = [](const Expr* side) {
        const auto* part = dyn_cast<BinaryOperator>(side->IgnoreParenImpCasts());
        return part != nullptr && part->isRelationalOp();
    };
    return is_relation(test->getLHS()) && is_relation(test->getRHS());
}

/// Narrows the active mask to the work-items for which the condition may hold, and returns those for which it may not.
Tracer::State Tracer::split(const Value& condition, const Expr* written) {
    Items yes = state_.active;
    Items no = state_.active;
    const Items decided = condition.exact_items();
    const bool is_on_data = condition.knowledge == Knowledge::sample && condition.number.is_uniform() &&
                            written != nullptr && is_threshold(*written);
    state_.plausible = (state_.plausible | state_.certain) & (is_on_data ? ~Items() : decided);
    state_.certain &= decided;
    if (condition.object != nullptr || condition.number.is_uniform()) {
        (condition.object != nullptr || condition.number[0] != 0 ? no : yes) &= ~decided;
    } else {
        for (std::size_t item = 0; item < count_; ++item) {
            if (decided[item])
                (condition.number[item] != 0 ? no : yes)[item] = false;
        }
    }
    State others{no, state_.certain & no, state_.plausible & no, {}};
    if (no.any()) {
        spend(state_.variables.size() / 16);
        others.variables = state_.variables;
    }
    state_.active = yes;
    state_.certain &= yes;
    state_.plausible &= yes;
    return others;
}

void Tracer::jump(const void* target) {
    if (state_.active.none())
        return;
    arrive(target);
    parked_[target] = std::exchange(state_, {});
}

void Tracer::arrive(const void* target) {
    if (const auto found = parked_.find(target); found != parked_.end()) {
        State arriving = std::move(found->second);
        parked_.erase(found);
        join(std::move(arriving));
    }
}

/// At a branch's post-dominator, a work-item is as certain as before the branch, unless it may have jumped past.
void Tracer::regain_certainty(const Items& certain_before) {
    Items regained = certain_before & state_.active;
    for (const auto& [target, state] : parked_)
        regained &= ~state.active;
    state_.certain |= regained;
}

/// For code that was skipped on a guessed or unknown value: any barrier in it counts as passed.
void Tracer::assume_barriers(const Stmt* skipped) {
    if (skipped == nullptr)
        return;
    const Effects& effects = functions_.effects(*skipped);
    if (effects.sub_group_call != nullptr)
        memory_.sub_group_barrier();
    if (effects.group_call != nullptr || effects.has_opaque_call) {
        memory_.finish_copies();
        memory_.barrier();
    }
}

} // namespace clport::flow
