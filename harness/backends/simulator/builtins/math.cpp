// The math and common functions.

#include "backends/simulator/builtins/accuracy.hpp"
#include "backends/simulator/builtins/builtins.hpp"
#include "backends/simulator/builtins/math_table.hpp"
#include "support/text.hpp"

#include <cmath>

namespace clport::simulator {
namespace {

Bits compute_math(const Operation& operation, Evaluation& use) {
    std::array<double, 3> in{};
    for (std::size_t at = 0; at < operation.operands.size(); ++at) {
        const Type type = operation.operands[at];
        in[at] = type.is_real() ? real_value(use.operands[at], type.bits)
                                : static_cast<double>(sign_extended(use.operands[at], type.bits));
    }
    const Type type = operation.result;
    if (operation.wide != nullptr)
        return real_bits(use.exact = operation.wide(in[0], in[1], in[2]), type.bits);
    const double result = operation.narrow(in[0], in[1], in[2]);
    use.exact = result;
    return type.is_real() ? real_bits(result, type.bits)
                          : static_cast<Bits>(static_cast<std::int64_t>(result)) & low_bits(type.bits);
}

double operand_value(const Operation& operation, const Evaluation& use, std::size_t at) {
    return real_value(use.operands[at], operation.result.bits);
}

Bits compute_clamp(const Operation& operation, Evaluation& use) {
    if (operand_value(operation, use, 1) > operand_value(operation, use, 2))
        use.fault = "has its minimum above its maximum";
    return compute_math(operation, use);
}

Bits compute_smoothstep(const Operation& operation, Evaluation& use) {
    if (operand_value(operation, use, 0) >= operand_value(operation, use, 1))
        use.fault = "has a first edge that is not below its second";
    return compute_math(operation, use);
}

Bits compute_half_trigonometric(const Operation& operation, Evaluation& use) {
    if (const double x = operand_value(operation, use, 0); std::abs(x) > 65536 && std::isfinite(x))
        use.fault = "has an argument beyond 65536";
    return compute_math(operation, use);
}

Bits compute_fract(const Operation& operation, Evaluation& use) {
    const Bits bits = compute_math(operation, use);
    return bits - (bits == real_bits(1.0, operation.result.bits) ? 1 : 0);
}

Bits compute_nextafter(const Operation& operation, Evaluation& use) {
    const double from = operand_value(operation, use, 0);
    const double to = operand_value(operation, use, 1);
    if (std::isnan(from) || std::isnan(to) || from == to)
        return use.operands[std::isnan(from) ? 0 : 1];
    if (from == 0)
        return real_bits(std::copysign(0.0, to), operation.result.bits) + 1;
    return (from < to) == (from > 0) ? use.operands[0] + 1 : use.operands[0] - 1;
}

Bits compute_nan(const Operation& operation, Evaluation& use) {
    const Bits quiet = real_bits(double{NAN}, operation.result.bits);
    return quiet | (use.operands[0] & ((quiet & (0 - quiet)) - 1));
}

std::string_view without_precision(std::string_view name) {
    if (!take_prefix(name, "native_"))
        take_prefix(name, "half_");
    return name;
}

Bits compute_mix_weight(const Operation& operation, Evaluation& use) {
    if (const double weight = operand_value(operation, use, 2); weight < 0 || weight > 1)
        use.fault = "has a weight outside 0 to 1";
    use.is_mild = true;
    return use.operands[2];
}

Register lower_mix(Emitter& emitter, Type type, Register x, Register y, Register weight) {
    const Operation check{.name = "mix",
                          .compute = compute_mix_weight,
                          .result = type,
                          .operands = {type, type, type},
                          .keeps_denormals = true};
    return emitter.multiply_add(type, emitter.calculate('-', type, y, x), emitter.operate(check, x, y, weight), x);
}

} // namespace

Operation math_function(const std::string& name, const std::vector<Type>& operands, const MathRules& rules) {
    static const std::map<std::string, decltype(Operation::compute)> special{{"clamp", compute_clamp},
                                                                             {"smoothstep", compute_smoothstep},
                                                                             {"fract", compute_fract},
                                                                             {"half_sin", compute_half_trigonometric},
                                                                             {"half_cos", compute_half_trigonometric},
                                                                             {"half_tan", compute_half_trigonometric}};
    const MathFunction& function = *find_math_function(without_precision(name));
    const Type type = operands[0];
    const auto own = special.find(name);
    Operation operation{name.substr(name.starts_with('&') ? 1 : 0), own != special.end() ? own->second : compute_math,
                        type, operands};
    operation.narrow = function.narrow;
    operation.accuracy = math_accuracy(operation.name, function.ulp, type, rules);
    if (type.bits == 64 && operation.accuracy.ulp > 0)
        operation.wide = function.wide;
    return operation;
}

Lowered lower_math(Emitter& emitter, const Call& call) {
    const std::string& name = call.name;
    const Type type = call.result.type;
    if (name == "nan")
        return emitter.operate({name, compute_nan, type, call.types()}, call.values());
    if (call.operands.empty() || !call[0].type.is_real())
        return std::nullopt;
    if (name == "fma")
        return emitter.operate(fused_multiply_add(type), call.values());
    if (name == "nextafter")
        return emitter.operate({name, compute_nextafter, type, call.types()}, call.values());
    if (name == "mad" || name == "mix") {
        return for_lanes(call.result.lanes.size(), [&](auto lane) {
            const auto [a, b, c] = std::array{call[0].lane(lane), call[1].lane(lane), call[2].lane(lane)};
            return name == "mad" ? emitter.multiply_add(type, a, b, c) : lower_mix(emitter, type, a, b, c);
        });
    }
    if (find_math_function(without_precision(name)) == nullptr)
        return std::nullopt;
    Call numbers = call;
    if (const Operand& pointer = call.operands.back(); pointer.type.kind == Type::Kind::pointer) {
        numbers.operands.pop_back();
        Operation second = math_function("&" + name, numbers.types(), emitter.rules());
        second.result = pointer.pointee;
        const Value value{pointer.pointee, emitter.operate(second, numbers.values())};
        emitter.store(pointer.lanes[0], value, pointer.pointee.bytes());
    }
    Operation operation = math_function(name, numbers.types(), emitter.rules());
    operation.result = type;
    return emitter.operate(operation, numbers.values());
}

} // namespace clport::simulator
