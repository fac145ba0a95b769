// convert_*, and the loads and stores of vectors and halves.

#include "backends/simulator/builtins/builtins.hpp"

#include <algorithm>

namespace clport::simulator {
namespace {

std::optional<Rounding> take_rounding(std::string_view& name) {
    for (const auto& [suffix, rounding] : {std::pair("_rte", Rounding::nearest),
                                           {"_rtz", Rounding::toward_zero},
                                           {"_rtp", Rounding::up},
                                           {"_rtn", Rounding::down}}) {
        if (take_suffix(name, suffix))
            return rounding;
    }
    return std::nullopt;
}

Lanes lower_convert(Emitter& emitter, const Call& call, std::string_view name) {
    const std::optional<Rounding> rounding = take_rounding(name);
    const bool saturates = take_suffix(name, "_sat");
    const Type from = call[0].type;
    Type to = call.result.type;
    if (!to.is_real() && !name.starts_with('u'))
        to = signed_type(to.bits);
    if (from == to)
        return call[0].lanes;
    if (!from.is_real() && !to.is_real() && !saturates)
        return for_lanes(call[0].lanes.size(),
                         [&](auto lane) { return emitter.resize(call[0].lane(lane), from, to.bits); });
    const Rounding usual = to.is_real() ? Rounding::nearest : Rounding::toward_zero;
    return emitter.operate(conversion(from, to, rounding.value_or(usual), saturates), call.values());
}

Lanes lower_vector_access(Emitter& emitter, const Call& call, std::string_view name, bool is_store) {
    const Rounding rounding = take_rounding(name).value_or(Rounding::nearest);
    const bool is_aligned = take_prefix(name, "a");
    const Value& value = is_store ? call[0] : call.result;
    const Type stored = name.starts_with("_half") ? real_type(16) : value.type;
    const std::size_t count = value.lanes.size();
    const std::uint64_t stride = (is_aligned && count == 3 ? 4 : count) * stored.bytes();
    const std::uint64_t alignment = is_aligned ? stride : stored.bytes();
    const Operand& index = call[is_store ? 1 : 0];
    const Register pointer = emitter.offset(call.operands.back().lanes[0], index.lanes[0], index.type.bits, stride);
    const auto converted = [&](const Value& from, Type to) {
        Operation operation = conversion(from.type, to, rounding);
        operation.keeps_denormals = true;
        return from.type == to ? from.lanes : emitter.operate(operation, {from});
    };
    if (!is_store)
        return converted({stored, emitter.load(pointer, stored, count, alignment)}, value.type);
    emitter.store(pointer, {stored, converted(value, stored)}, alignment);
    return {};
}

} // namespace

Lowered lower_conversion(Emitter& emitter, const Call& call) {
    std::string_view name = call.name;
    if (take_prefix(name, "convert_") && call.operands.size() == 1)
        return lower_convert(emitter, call, name);
    if (take_prefix(name, "vload") && call.operands.size() == 2)
        return lower_vector_access(emitter, call, name, false);
    if (take_prefix(name, "vstore") && call.operands.size() == 3)
        return lower_vector_access(emitter, call, name, true);
    return std::nullopt;
}

} // namespace clport::simulator
