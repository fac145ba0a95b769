#include "backends/clang/flow/counters.hpp"

#include <llvm/ADT/MapVector.h>

namespace clport::flow {

using namespace clang;

namespace {

using EventKind = Timeline::Event::Kind;

/// `tested OP bound`, where `tested` is a variable, perhaps with `++` or `--`.
struct Test {
    const Expr* tested;
    const VarDecl* variable;
    BinaryOperatorKind kind;
    std::int64_t bound;
    bool is_unsigned;
};

/// The trip count of a loop with this exit test; nothing if the test never fails.
std::optional<std::int64_t> passes(const Test& test, std::int64_t first, std::int64_t step) {
    const std::int64_t distance = (test.bound - first) * (step > 0 ? 1 : -1);
    if (test.kind == BO_NE)
        return distance >= 0 && distance % step == 0 ? std::optional(distance / std::abs(step)) : std::nullopt;
    if ((test.kind == BO_LT || test.kind == BO_LE) != (step > 0) || (test.is_unsigned && first < 0))
        return std::nullopt;
    const std::int64_t span = distance - (test.kind == BO_LT || test.kind == BO_GT ? 1 : 0);
    return span < 0 ? 0 : span / std::abs(step) + 1;
}

class LoopReader {
public:
    LoopReader(const Timeline& timeline, const Timeline::Loop& loop, const ASTContext& ast, Body& body)
        : events_(timeline.events), loop_(loop), ast_(ast), body_(body) {}

    void add_counters() {
        const auto test = loop_.condition != nullptr ? read_test() : std::nullopt;
        const auto count = test && find_steps() ? trip_count(*test) : std::nullopt;
        if (!count || *count == 0)
            return;
        body_.counted_loops.insert(loop_.statement);
        llvm::SmallDenseMap<const VarDecl*, Counter> running;
        for (const auto& step : steps_) {
            if (auto counter = counter_of(step.first)) {
                counter->count = *count;
                running[step.first] = *counter;
            }
        }
        for (const Timeline::Event& event : events_.slice(loop_.begin, loop_.end - loop_.begin)) {
            const auto found = event.variable != nullptr ? running.find(event.variable) : running.end();
            if (found != running.end() && event.kind == EventKind::reference)
                body_.counters[cast<DeclRefExpr>(event.statement)] = found->second;
            else if (found != running.end())
                found->second.first += found->second.step;
        }
    }

private:
    std::optional<std::int64_t> small_constant(const Expr& expression) const {
        const auto direct = constant_integer(expression, ast_);
        const auto value = direct ? direct : constant_integer(body_.source_of(expression), ast_);
        return value && *value == std::int32_t(*value) ? value : std::nullopt;
    }

    std::optional<Test> as_test(const Expr& side, BinaryOperatorKind kind, const Expr* bound) const {
        const Expr* tested = side.IgnoreParenImpCasts();
        const VarDecl* variable = variable_of(isa<UnaryOperator>(tested) ? changed_by(*tested) : tested);
        if (variable == nullptr || body_.only_value(*variable) != nullptr)
            return std::nullopt;
        const auto limit = bound != nullptr ? small_constant(*bound) : std::optional<std::int64_t>(0);
        return limit ? std::optional(Test{tested, variable, kind, *limit, side.getType()->isUnsignedIntegerType()})
                     : std::nullopt;
    }

    std::optional<Test> read_test() const {
        const auto* binary = dyn_cast<BinaryOperator>(loop_.condition->IgnoreParenImpCasts());
        if (binary == nullptr)
            return as_test(*loop_.condition, BO_NE, nullptr);
        if (!binary->isRelationalOp() && binary->getOpcode() != BO_NE)
            return std::nullopt;
        const auto test = as_test(*binary->getLHS(), binary->getOpcode(), binary->getRHS());
        return test ? test
                    : as_test(*binary->getRHS(), BinaryOperator::reverseComparisonOp(binary->getOpcode()),
                              binary->getLHS());
    }

    /// False for a loop with another exit or entry.
    bool find_steps() {
        bool may_skip = false;
        for (std::size_t at = loop_.begin; at < loop_.end; ++at) {
            const Timeline::Event& event = events_[at];
            const bool is_own = event.statement == nullptr || event.statement == loop_.statement;
            if ((event.kind == EventKind::leave || event.kind == EventKind::label) && is_own)
                return false;
            may_skip |= event.kind == EventKind::skip && is_own;
            if (event.kind != EventKind::change && event.kind != EventKind::declaration)
                continue;
            const bool is_regular = event.kind == EventKind::change && event.region == loop_.region &&
                                    (!may_skip || at >= loop_.tail) && steps_.count(event.variable) == 0;
            steps_[event.variable] = is_regular ? cast<Expr>(event.statement) : nullptr;
        }
        return true;
    }

    const Expr* first_value(const VarDecl& variable) const {
        for (const Timeline::Event& event : llvm::reverse(events_.take_front(loop_.begin))) {
            if (event.kind == EventKind::label)
                break;
            if (event.variable != &variable || event.kind == EventKind::reference)
                continue;
            if (event.region != loop_.outer_region)
                break;
            if (event.kind == EventKind::declaration)
                return cast_or_null<Expr>(event.statement);
            const auto* assignment = dyn_cast<BinaryOperator>(event.statement);
            return assignment != nullptr && assignment->getOpcode() == BO_Assign ? assignment->getRHS() : nullptr;
        }
        return nullptr;
    }

    /// Without its trip count.
    std::optional<Counter> counter_of(const VarDecl* variable) const {
        const Expr* update = steps_.lookup(variable);
        const auto step = update != nullptr ? constant_step(*update, ast_) : std::nullopt;
        const bool is_own =
            variable->hasLocalStorage() && !is_local(variable->getType()) && !body_.is_address_taken(*variable);
        const Expr* start = step && *step != 0 && is_own ? first_value(*variable) : nullptr;
        const auto first = start != nullptr ? small_constant(*start) : std::nullopt;
        return first ? std::optional(Counter{loop_.statement, *first, *step}) : std::nullopt;
    }

    std::optional<std::int64_t> trip_count(const Test& test) const {
        const auto counter = counter_of(test.variable);
        if (!counter)
            return std::nullopt;
        const bool is_tested_last = isa<DoStmt>(loop_.statement);
        const auto* step_in_test = dyn_cast<UnaryOperator>(test.tested);
        const bool is_stepped_first = step_in_test != nullptr ? step_in_test->isPrefix() : is_tested_last;
        const auto passed = passes(test, counter->first + (is_stepped_first ? counter->step : 0), counter->step);
        return passed ? std::optional(*passed + (is_tested_last ? 1 : 0)) : std::nullopt;
    }

    llvm::ArrayRef<Timeline::Event> events_;
    const Timeline::Loop& loop_;
    const ASTContext& ast_;
    Body& body_;
    /// For each variable that the loop defines, its one unconditional update; else null.
    llvm::MapVector<const VarDecl*, const Expr*> steps_;
};

} // namespace

void find_counters(const Timeline& timeline, const ASTContext& ast, Body& body) {
    for (const Timeline::Loop& loop : timeline.loops)
        LoopReader(timeline, loop, ast, body).add_counters();
}

} // namespace clport::flow
