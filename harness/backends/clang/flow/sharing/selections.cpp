#include "backends/clang/flow/sharing/selections.hpp"

namespace clport::flow {

using namespace clang;

void Selections::add(const Expr& condition, Activation& activation, Selection& selection) {
    const Expr& test = functions_.body(activation.function()).source_of(condition);
    const auto* binary = dyn_cast<BinaryOperator>(&test);
    if (const auto* unary = dyn_cast<UnaryOperator>(&test); unary != nullptr && unary->getOpcode() == UO_LNot)
        return add(*unary->getSubExpr(), activation, selection);
    if (binary != nullptr && binary->isLogicalOp()) {
        add(*binary->getLHS(), activation, selection);
        return add(*binary->getRHS(), activation, selection);
    }
    Inputs inputs = activation.inputs_of(test);
    if (inputs == from_argument && (binary == nullptr || !binary->isRelationalOp()))
        selection.mode_condition = &test;
    inputs &= varying_inputs | from_group_id;
    selection.tests_id |= (inputs & from_id) != 0;
    const auto is_edge = [&](const Expr* side) { return constant_integer(*side, functions_.ast()).value_or(2) <= 1; };
    // `i >= 0` keeps out only those before the start.
    const bool tests_sign = binary != nullptr && (binary->getOpcode() == BO_GE || binary->getOpcode() == BO_LT) &&
                            constant_integer(*binary->getRHS(), functions_.ast()) == 0;
    if (binary != nullptr && binary->isRelationalOp())
        inputs &=
            !tests_sign && (is_edge(binary->getLHS()) || is_edge(binary->getRHS())) ? ~from_own_data : from_atomic;
    selection.narrow |= inputs;
    if ((inputs & from_id) != 0 && (inputs & from_own_data) == 0)
        selection.narrow_condition = &test;
}

Selection Selections::under(const PathGuard* guard) {
    if (guard == nullptr)
        return {};
    if (const auto found = known_.find(guard); found != known_.end())
        return found->second;
    Selection selection = under(guard->outer);
    add(*guard->condition, *guard->activation, selection);
    return known_[guard] = selection;
}

} // namespace clport::flow
