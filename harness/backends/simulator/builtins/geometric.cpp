// A length is kept as a double until the last step, which rounds it and has the whole function's accuracy.

#include "backends/simulator/builtins/accuracy.hpp"
#include "backends/simulator/builtins/builtins.hpp"

#include <cmath>

namespace clport::simulator {
namespace {

constexpr Type double_type = real_type(64);

double geometric_operand(const Operation& operation, const Evaluation& use, std::size_t at) {
    return real_value(use.operands[at], operation.operands[at].bits);
}

/// The length so far, and one more component less another.
Bits compute_longer(const Operation& operation, Evaluation& use) {
    const double component = geometric_operand(operation, use, 1) - geometric_operand(operation, use, 2);
    const double length = geometric_operand(operation, use, 0);
    return real_bits(std::isnan(length + component) && !std::isinf(length) ? NAN : std::hypot(length, component), 64);
}

Bits compute_count_infinite(const Operation& operation, Evaluation& use) {
    return real_bits(geometric_operand(operation, use, 0) + (std::isinf(geometric_operand(operation, use, 1)) ? 1 : 0),
                     64);
}

Bits compute_length(const Operation& operation, Evaluation& use) {
    use.exact = geometric_operand(operation, use, 0);
    return real_bits(use.exact, operation.result.bits);
}

/// A component, the length, and 1 more than the number of infinite components: no operand is 0 without cause.
Bits compute_normalized(const Operation& operation, Evaluation& use) {
    const double component = geometric_operand(operation, use, 0);
    const double length = geometric_operand(operation, use, 1);
    const double infinite = geometric_operand(operation, use, 2) - 1;
    if (infinite > 0)
        use.exact = std::copysign(std::isinf(component) ? 1 / std::sqrt(infinite) : 0 * component, component);
    else
        use.exact = length == 0 ? component : Wide{component} / length;
    return real_bits(use.exact, operation.result.bits);
}

Register length_of(Emitter& emitter, const Value& vector, const Value* other) {
    const Operation longer{"length", compute_longer, double_type, {double_type, vector.type, vector.type}};
    Register length = 0;
    for (std::size_t lane = 0; lane < vector.lanes.size(); ++lane)
        length = emitter.operate(longer, length, vector.lanes[lane], other != nullptr ? other->lanes[lane] : 0);
    return length;
}

Lanes lower_normalize(Emitter& emitter, const Call& call) {
    const Type type = call[0].type;
    const Register length = length_of(emitter, call[0], nullptr);
    Register infinite = emitter.real_constant(1, double_type);
    for (const Register lane : call[0].lanes)
        infinite =
            emitter.operate({call.name, compute_count_infinite, double_type, {double_type, type}}, infinite, lane);
    const Operation last{.name = call.name,
                         .compute = compute_normalized,
                         .result = type,
                         .operands = {type, double_type, double_type},
                         .accuracy = geometric_accuracy(call.name, type, call[0].lanes.size())};
    return emitter.operate(last, {call[0], {double_type, {length}}, {double_type, {infinite}}});
}

Register lower_dot(Emitter& emitter, const Value& a, const Value& b) {
    Register sum = emitter.calculate('*', a.type, a.lanes[0], b.lanes[0]);
    for (std::size_t lane = 1; lane < a.lanes.size(); ++lane) {
        sum = emitter.multiply_add(a.type, a.lanes[lane], b.lanes[lane], sum);
        // Either of the first two products may be the one that is fused.
        if (lane == 1)
            emitter.offer_fusion(fused_multiply_add(a.type), a.lanes[0], b.lanes[0], emitter.program().code.back().a,
                                 Fusion::Kind::across_statements);
    }
    return sum;
}

Register cross_lane(Emitter& emitter, const Value& a, const Value& b, std::size_t lane) {
    const std::size_t next = (lane + 1) % 3;
    const std::size_t last = (lane + 2) % 3;
    const Register product = emitter.calculate('*', a.type, a.lanes[last], b.lanes[next]);
    const Register negated = emitter.emit(Op::bit_xor, a.type.bits, product, emitter.real_constant(-0.0, a.type));
    return emitter.multiply_add(a.type, a.lanes[next], b.lanes[last], negated);
}

} // namespace

Lowered lower_geometric(Emitter& emitter, const Call& call) {
    if (call.operands.empty() || !call[0].type.is_real())
        return std::nullopt;
    std::string_view name = call.name;
    take_prefix(name, "fast_");
    if (name == "dot")
        return Lanes{lower_dot(emitter, call[0], call[1])};
    if (name == "cross") {
        return for_lanes(call[0].lanes.size(),
                         [&](auto lane) { return lane == 3 ? 0 : cross_lane(emitter, call[0], call[1], lane); });
    }
    if (name == "normalize")
        return lower_normalize(emitter, call);
    if (name != "length" && name != "distance")
        return std::nullopt;
    const Operation last{.name = call.name,
                         .compute = compute_length,
                         .result = call[0].type,
                         .operands = {double_type},
                         .accuracy = geometric_accuracy(call.name, call[0].type, call[0].lanes.size())};
    return Lanes{emitter.operate(last, length_of(emitter, call[0], name == "length" ? nullptr : &call[1]))};
}

} // namespace clport::simulator
