#pragma once

// A call of a built-in function becomes instructions. Each family is a file, and gives nothing for another's names.

#include "backends/simulator/code/emitter.hpp"

#include <optional>

namespace clport::simulator {

struct Operand : Value {
    /// Of a pointer.
    Type pointee;
    unsigned pointee_lanes = 1;
    /// As the demangler writes the type, such as "ocl_image2d_ro".
    std::string spelling;
};

struct Call {
    std::string name;
    std::vector<Operand> operands;
    /// Its lanes only count. An integer is called unsigned, since a mangled name does not say.
    Value result;
    bool is_result_used = true;

    const Operand& operator[](std::size_t index) const { return operands.at(index); }
    std::vector<Value> values() const { return {operands.begin(), operands.end()}; }
    std::vector<Type> types() const;
    /// With the call's name, operands and result.
    Routine routine(decltype(Routine::run) run, int mode = 0, Routine::Party party = Routine::Party::work_item) const;
};

using Lowered = std::optional<Lanes>;

/// Throws Unsupported for a function that no family knows.
Lanes lower_builtin(Emitter& emitter, const Call& call);

Lowered lower_atomic(Emitter& emitter, const Call& call);
Lowered lower_collective(Emitter& emitter, const Call& call);
Lowered lower_conversion(Emitter& emitter, const Call& call);
Lowered lower_geometric(Emitter& emitter, const Call& call);
Lowered lower_image(Emitter& emitter, const Call& call);
Lowered lower_integer(Emitter& emitter, const Call& call);
Lowered lower_math(Emitter& emitter, const Call& call);
Lowered lower_printf(Emitter& emitter, const Call& call);
Lowered lower_relational(Emitter& emitter, const Call& call);
Lowered lower_synchronisation(Emitter& emitter, const Call& call);
Lowered lower_work_item(Emitter& emitter, const Call& call);

/// A plain load that the kernel uses as an atomic one, to poll or to guess a value for a compare-and-swap.
Register lower_polling_load(Emitter& emitter, Register pointer, Type type);

/// The lane at a computed index, which is undefined past the last.
Register pick_lane(Emitter& emitter, const Lanes& lanes, Register index);

/// The function of two values that atomic operations and reductions call `name`, such as "add" or "min".
std::optional<Operation> combination(std::string_view name, Type type);

/// A math function by its name, with the accuracy that the rules allow it.
Operation math_function(const std::string& name, const std::vector<Type>& operands, const MathRules& rules);

/// Removes a prefix or a suffix, if `text` has it.
bool take_prefix(std::string_view& text, std::string_view prefix);
bool take_suffix(std::string_view& text, std::string_view suffix);

/// One result for each lane of a call.
template <class Make>
Lanes for_lanes(std::size_t count, const Make& make) {
    Lanes lanes(count);
    for (std::size_t lane = 0; lane < count; ++lane)
        lanes[lane] = make(lane);
    return lanes;
}

} // namespace clport::simulator
