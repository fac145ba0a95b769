// Operations, as the first pass computes them and as a variation does.

#include "backends/simulator/machine/machine.hpp"
#include "values/scalar.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clport::simulator {
namespace {

Bits flushed(Bits bits, Type type, std::string_view flushed_type) {
    const unsigned fraction = type.bits == 32 ? 23 : type.bits == 64 ? 52 : 10;
    const Bits sign = Bits{1} << (type.bits - 1);
    return type.is_real() && (bits & ~sign) != 0 && (bits & ~sign) >> fraction == 0 && type_name(type) == flushed_type
               ? bits & sign
               : bits;
}

/// Whether the specification fixes the result, as it does for zeros, infinities and NaN, and for powers of 1.
bool is_special(const Operation& operation, const Evaluation& use, double result) {
    const auto is_edge = [](Wide value) { return value == 0 || !std::isfinite(value); };
    if (operation.name == "smoothstep")
        return is_edge(result) || result == 1;
    for (std::size_t at = 0; at < operation.operands.size(); ++at) {
        if (is_edge(wide_value(use.operands[at], operation.operands[at])))
            return true;
    }
    const Wide first = wide_value(use.operands[0], operation.operands[0]);
    return is_edge(result) || (operation.name.starts_with("pow") && std::abs(first) == 1) ||
           (operation.name.ends_with("pi") && std::abs(use.exact) == 1);
}

/// The value that is farthest from the exact one, on one side, and still within the operation's accuracy.
Bits least_accurate(const Operation& operation, const Evaluation& use, Bits nearest, bool is_above) {
    const Type type = operation.result;
    const double rounded = real_value(nearest, type.bits);
    if (is_special(operation, use, rounded))
        return nearest;
    const Accuracy& accuracy = operation.accuracy;
    const Wide size = std::abs(wide_value(use.operands[0], operation.operands[0]));
    const Wide relative = (accuracy.ulp + std::floor(accuracy.ulp_growth * size)) *
                          ulp_at({ScalarKind::floating, type.bytes()}, use.exact);
    Wide absolute = std::min<Wide>(accuracy.absolute + accuracy.absolute_growth * size, 1);
    if (accuracy.shape == Accuracy::Shape::tangent)
        absolute *= 1 + use.exact * use.exact;
    if (accuracy.shape == Accuracy::Shape::logarithm && (size < 0.5 || size > 2))
        absolute = 0;
    // No device's result is of another sign or size altogether, however few digits a denormal has.
    const Wide error = std::max(std::min(relative, std::abs(use.exact) / 2), absolute);
    const Bits bits = is_above ? real_bits(use.exact + error, type.bits, Rounding::down)
                               : real_bits(use.exact - error, type.bits, Rounding::up);
    const double moved = real_value(bits, type.bits);
    return (is_above ? moved > rounded : moved < rounded) ? bits : nearest;
}

std::string call_text(const Operation& operation, const Evaluation& use) {
    Strings operands;
    for (std::size_t at = 0; at < operation.operands.size(); ++at)
        operands.push_back(value_text(use.operands[at], operation.operands[at]));
    if (operation.name.starts_with("convert_"))
        return fmt::format("the conversion of {} to {}", operands[0], type_name(operation.result));
    if (operation.name.size() == 1)
        return join(operands, " " + operation.name + " ");
    return fmt::format("{}({})", operation.name, join(operands, ", "));
}

} // namespace

Bits Machine::operate_varied(const Operation& operation, Evaluation& use) const {
    if (variation_.freedom == Freedom::denormals) {
        for (std::size_t at = 0; at < operation.operands.size(); ++at)
            use.operands[at] = flushed(use.operands[at], operation.operands[at], variation_.subject);
        return flushed(operation.compute(operation, use), operation.result, variation_.subject);
    }
    // As on a device, the error depends on the operands alone, and errors of both signs meet in a sum. The variation's
    // other choice gives each result the opposite one.
    const Bits nearest = operation.compute(operation, use);
    const Bits coin = scattered(scattered(scattered(seed_ ^ use.operands[0]) ^ use.operands[1]) ^ use.operands[2]);
    return least_accurate(operation, use, nearest, ((coin ^ variation_.choice) & 1) != 0);
}

Slot Machine::operate(WorkItem& item, const Instruction& instruction) {
    const Operation& operation = program_.operations[instruction.extra];
    const Slot& a = item[instruction.a];
    const Slot& b = item[instruction.b];
    const Slot& c = item[instruction.c];
    Evaluation use{{a.bits, b.bits, c.bits}};
    Slot result{instruction.op == Op::operate_varied ? operate_varied(operation, use)
                                                     : operation.compute(operation, use),
                Doubts::spread(std::max(a.doubt, b.doubt), c.doubt)};
    if (use.fault != nullptr && Doubts::is_mild(result.doubt)) {
        const char* rule = operation.name.starts_with("convert_") ? "float-to-int-range" : "undefined-result";
        result.doubt = undefined_result(
            item, rule, [&] { return call_text(operation, use) + " " + use.fault; },
            use.is_mild ? Severity::warning : Severity::error);
    }
    return result;
}

Doubt Machine::overflow(const WorkItem& item, const Instruction& instruction) {
    const auto describe = [&] {
        const Type type = signed_type(instruction.width());
        const char symbol = instruction.op == Op::add_signed ? '+' : instruction.op == Op::subtract_signed ? '-' : '*';
        return fmt::format("{} {} {} overflows {}", value_text(item[instruction.a].bits, type), symbol,
                           value_text(item[instruction.b].bits, type), type_name(type));
    };
    return undefined_result(item, "signed-overflow", describe, Severity::warning);
}

} // namespace clport::simulator
