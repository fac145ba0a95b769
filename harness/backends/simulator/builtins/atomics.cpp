// Both families. Those of OpenCL 1.x order nothing by themselves, but pass on what a fence before them has released.

#include "backends/simulator/builtins/builtins.hpp"
#include "backends/simulator/builtins/memory_model.hpp"
#include "backends/simulator/machine/machine.hpp"

namespace clport::simulator {
namespace {

/// Every atomic routine has these arguments, whichever of them it uses.
enum AtomicArgument : std::uint8_t { at_pointer, at_value, at_expected, at_order, at_scope };

enum AtomicAction : std::uint8_t { loads, stores, exchanges, combines, compares_and_exchanges, action_mask = 7 };
/// Added to an action of OpenCL 1.x.
constexpr int acquires_anyway = 8;

void run_atomic(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& item = *party[0];
    const auto argument = [&](AtomicArgument which) { return item[routine.arguments[which].lanes[0]]; };
    const int action = routine.mode & action_mask;
    const unsigned size = routine.element.bytes();
    const Bits order = argument(at_order).bits;
    const Address address{argument(at_pointer), size, reach_of(argument(at_scope).bits)};
    const void* location = machine.location_of(item, address.pointer);
    Races& races = machine.races();
    // What comes before the operation may be ordered by what it acquires.
    if (action != stores && !routine.result.lanes.empty())
        races.observe(item.clock, location,
                      acquires(order) || (routine.mode & acquires_anyway) != 0 ? address.reach : Reach::none);
    Slot old;
    if (action != stores)
        machine.read(item, address, size, {&old, 1});
    Slot stored = argument(at_value);
    if (action == combines) {
        Evaluation use{{old.bits, stored.bits}};
        stored = {routine.operation.compute(routine.operation, use), Doubts::spread(old.doubt, stored.doubt)};
    }
    bool writes = action != loads;
    if (action == compares_and_exchanges) {
        machine.require_defined(item, std::max(old.doubt, argument(at_expected).doubt), "decides an atomic exchange");
        writes = old.bits == argument(at_expected).bits;
    }
    if (writes) {
        machine.write(item, address, size, {&stored, 1});
        if (releases(order))
            races.release_fence(item.clock, fenced_spaces(3), address.reach);
        races.publish(item.clock, location, address.reach);
    }
    if (!routine.result.lanes.empty())
        item[routine.result.lanes[0]] = old;
}

/// A compare-and-swap that fails leaves what it found where the expected value was.
void run_store_if_unequal(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& item = *party[0];
    const unsigned size = routine.element.bytes();
    if (item[routine.arguments[2].lanes[0]].bits == 0)
        machine.write(item, {item[routine.arguments[0].lanes[0]], size}, size,
                      {&item[routine.arguments[1].lanes[0]], 1});
}

struct AtomicCall {
    Emitter& emitter;
    std::string name;
    Type type;
    Register pointer;
    Register order;
    Register scope;
    int mode = 0;
    bool is_result_used = true;

    Lanes emit(int action, Register value = 0, Register expected = 0, Operation operation = {}) const {
        Routine routine{.name = name,
                        .result = {type, Lanes(is_result_used && action != stores ? 1 : 0)},
                        .run = run_atomic,
                        .mode = mode + action,
                        .element = type,
                        .operation = std::move(operation),
                        .shows_order = true};
        for (const Register argument : {pointer, value, expected, order, scope})
            routine.arguments.push_back({type, {argument}});
        const Lanes lanes = emitter.call(std::move(routine));
        return lanes.empty() ? Lanes{0} : lanes;
    }
};

Lowered lower_old_atomic(AtomicCall atomic, const Call& call, std::string_view name) {
    atomic.order = relaxed;
    atomic.mode = acquires_anyway;
    if (name == "xchg")
        return atomic.emit(exchanges, call[1].lanes[0]);
    if (name == "cmpxchg")
        return atomic.emit(compares_and_exchanges, call[2].lanes[0], call[1].lanes[0]);
    if (name == "inc" || name == "dec")
        return atomic.emit(combines, atomic.emitter.constant(1), 0,
                           *combination(name == "inc" ? "add" : "sub", atomic.type));
    const std::optional<Operation> operation = combination(name, atomic.type);
    return operation ? Lowered(atomic.emit(combines, call[1].lanes[0], 0, *operation)) : std::nullopt;
}

Lanes lower_compare_exchange(AtomicCall atomic, const Call& call) {
    Emitter& emitter = atomic.emitter;
    const Type type = atomic.type;
    atomic.is_result_used = true;
    const Register expected = emitter.load(call[1].lanes[0], type, 1, type.bytes())[0];
    const Register old = atomic.emit(compares_and_exchanges, call[2].lanes[0], expected)[0];
    const Register is_equal = emitter.emit(Op::equal, type.bits, old, expected);
    emitter.call(
        {.arguments = {call[1], {type, {old}}, {type, {is_equal}}}, .run = run_store_if_unequal, .element = type});
    return {is_equal};
}

} // namespace

Register lower_polling_load(Emitter& emitter, Register pointer, Type type) {
    return AtomicCall{emitter, "load", type, pointer, relaxed, emitter.constant(device_scope), acquires_anyway}.emit(
        loads)[0];
}

Lowered lower_atomic(Emitter& emitter, const Call& call) {
    std::string_view name = call.name;
    if ((!take_prefix(name, "atomic_") && !take_prefix(name, "atom_")) || call.operands.empty() ||
        call[0].type.kind != Type::Kind::pointer)
        return std::nullopt;
    AtomicCall atomic{emitter,
                      call.name,
                      call[0].pointee,
                      call[0].lanes[0],
                      emitter.constant(sequential),
                      emitter.constant(device_scope)};
    atomic.is_result_used = call.is_result_used;
    if (take_suffix(name, "_explicit")) {
        const bool has_scope = call.operands.back().spelling == "memory_scope";
        atomic.order = std::ranges::find(call.operands, "memory_order", &Operand::spelling)->lanes[0];
        atomic.scope = has_scope ? call.operands.back().lanes[0] : atomic.scope;
    }
    if (name == "init") {
        emitter.store(atomic.pointer, call[1], atomic.type.bytes());
        return Lanes{};
    }
    if (name == "load")
        return atomic.emit(loads);
    if (name == "store" || name == "exchange")
        return atomic.emit(name == "store" ? stores : exchanges, call[1].lanes[0]);
    if (name == "flag_clear")
        return atomic.emit(stores, 0);
    if (name == "flag_test_and_set")
        return Lanes{emitter.emit(Op::unequal, 32, atomic.emit(exchanges, emitter.constant(1))[0], 0)};
    if (name.starts_with("compare_exchange_"))
        return lower_compare_exchange(atomic, call);
    if (!take_prefix(name, "fetch_"))
        return lower_old_atomic(atomic, call, name);
    const std::optional<Operation> operation = combination(name, atomic.type);
    return operation ? Lowered(atomic.emit(combines, call[1].lanes[0], 0, *operation)) : std::nullopt;
}

} // namespace clport::simulator
