// Tests of values, and choices among them. They are made of bitwise instructions where they can be, which keep track
// of single undefined bits.

#include "backends/simulator/builtins/builtins.hpp"

#include <limits>

namespace clport::simulator {
namespace {

/// As for `comparison`.
const std::map<std::string, unsigned> relations_by_name{{"isequal", 1},   {"isgreater", 2},   {"isgreaterequal", 3},
                                                        {"isless", 4},    {"islessequal", 5}, {"islessgreater", 6},
                                                        {"isordered", 7}, {"isunordered", 8}, {"isnotequal", 14}};

Register top_bit(Emitter& emitter, Register value, unsigned width) {
    return emitter.resize(emitter.emit(Op::shift_right, width, value, emitter.constant(width - 1)),
                          unsigned_type(width), 1);
}

/// One bit, or nothing if the function is no test.
std::optional<Register> test_of_lane(Emitter& emitter, const Call& call, std::size_t lane) {
    const Type type = call[0].type;
    const Register value = call[0].lane(lane);
    if (const auto found = relations_by_name.find(call.name); found != relations_by_name.end())
        return emitter.operate(comparison(found->second, type), value, call[1].lane(lane));
    if (call.name == "signbit")
        return top_bit(emitter, value, type.bits);
    if (call.name != "isfinite" && call.name != "isinf" && call.name != "isnan" && call.name != "isnormal")
        return std::nullopt;
    const Bits infinite = real_bits(std::numeric_limits<double>::infinity(), type.bits);
    const Register infinity = emitter.constant(infinite);
    const Register size = emitter.emit(Op::bit_and, type.bits, value, emitter.constant(low_bits(type.bits - 1)));
    if (call.name == "isinf")
        return emitter.emit(Op::equal, type.bits, size, infinity);
    if (call.name == "isnan")
        return emitter.emit(Op::less, type.bits, infinity, size);
    const Register is_finite = emitter.emit(Op::less, type.bits, size, infinity);
    if (call.name == "isfinite")
        return is_finite;
    const Register least_normal = emitter.constant(infinite & (0 - infinite));
    return emitter.emit(Op::bit_and, 1, is_finite, emitter.emit(Op::at_most, type.bits, least_normal, size));
}

Lowered lower_test(Emitter& emitter, const Call& call) {
    const std::size_t count = call.result.lanes.size();
    Lanes lanes;
    for (std::size_t lane = 0; lane < count; ++lane) {
        const std::optional<Register> bit = test_of_lane(emitter, call, lane);
        if (!bit)
            return std::nullopt;
        lanes.push_back(emitter.resize(*bit, count > 1 ? signed_type(1) : unsigned_type(1), call.result.type.bits));
    }
    return lanes;
}

Register blend(Emitter& emitter, unsigned width, Register if_clear, Register if_set, Register mask) {
    const Register inverse = emitter.emit(Op::bit_xor, width, mask, emitter.constant(low_bits(width)));
    return emitter.emit(Op::bit_or, width, emitter.emit(Op::bit_and, width, if_clear, inverse),
                        emitter.emit(Op::bit_and, width, if_set, mask));
}

Lanes lower_shuffle(Emitter& emitter, const Call& call) {
    Lanes source = call[0].lanes;
    if (call.operands.size() == 3)
        source.insert(source.end(), call[1].lanes.begin(), call[1].lanes.end());
    const Operand& mask = call.operands.back();
    return for_lanes(mask.lanes.size(), [&](auto lane) {
        return pick_lane(
            emitter, source,
            emitter.emit(Op::bit_and, mask.type.bits, mask.lanes[lane], emitter.constant(source.size() - 1)));
    });
}

} // namespace

Register pick_lane(Emitter& emitter, const Lanes& lanes, Register index) {
    Register picked = emitter.constant(Slot{0, unset_doubt(0)});
    for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        picked = emitter.emit(Op::select, 64, emitter.emit(Op::equal, 64, index, emitter.constant(lane)), lanes[lane],
                              picked);
    return picked;
}

Lowered lower_relational(Emitter& emitter, const Call& call) {
    if (call.operands.empty())
        return std::nullopt;
    const std::string& name = call.name;
    const unsigned width = call[0].type.bits;
    const std::size_t count = call[0].lanes.size();
    if (name == "any" || name == "all") {
        Register joint = call[0].lanes[0];
        for (std::size_t lane = 1; lane < count; ++lane)
            joint = emitter.emit(name == "any" ? Op::bit_or : Op::bit_and, width, joint, call[0].lanes[lane]);
        return Lanes{emitter.resize(top_bit(emitter, joint, width), unsigned_type(1), 32)};
    }
    if (name == "select") {
        return for_lanes(count, [&](auto lane) {
            const Register test = count > 1 ? top_bit(emitter, call[2].lane(lane), width) : call[2].lane(lane);
            return emitter.emit(Op::select, width, test, call[1].lane(lane), call[0].lane(lane));
        });
    }
    if (name == "bitselect") {
        return for_lanes(count, [&](auto lane) {
            return blend(emitter, width, call[0].lane(lane), call[1].lane(lane), call[2].lane(lane));
        });
    }
    if (name == "fabs" || name == "copysign") {
        const Register sign = emitter.constant(Bits{1} << (width - 1));
        return for_lanes(count, [&](auto lane) {
            if (name == "fabs")
                return emitter.emit(Op::bit_and, width, call[0].lane(lane), emitter.constant(low_bits(width - 1)));
            return blend(emitter, width, call[0].lane(lane), call[1].lane(lane), sign);
        });
    }
    if (name == "shuffle" || name == "shuffle2")
        return lower_shuffle(emitter, call);
    return call.result.lanes.empty() ? std::nullopt : lower_test(emitter, call);
}

} // namespace clport::simulator
