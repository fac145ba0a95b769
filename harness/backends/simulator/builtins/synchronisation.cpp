// Barriers, fences and asynchronous copies.

#include "backends/simulator/builtins/builtins.hpp"
#include "backends/simulator/builtins/memory_model.hpp"
#include "backends/simulator/machine/machine.hpp"

#include <fmt/format.h>

namespace clport::simulator {
namespace {

Slot scalar_argument(const WorkItem& item, const Routine& routine, std::size_t position) {
    return item[routine.arguments[position].lanes[0]];
}

void report_difference(Machine& machine, const WorkItem& first, const WorkItem& item, const Routine& routine,
                       std::size_t position) {
    const auto message = [&] {
        return fmt::format("{} and {} differ in argument {} of {}", machine.who(first), machine.who(item), position + 1,
                           routine.name);
    };
    machine.report(item, "divergent-barrier", message, {},
                   {Fault::Kind::divergence, 0, 0, item.position, item.position});
}

/// Reports an argument that is undefined, or that the party does not agree on.
bool require_same_arguments(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    for (std::size_t position = 0; position < routine.arguments.size(); ++position) {
        for (WorkItem* item : party) {
            const Slot argument = scalar_argument(*item, routine, position);
            if (argument.doubt != 0 && !machine.require_defined(*item, argument.doubt, "is given to " + routine.name))
                return false;
            if (argument.bits != scalar_argument(*party[0], routine, position).bits) {
                report_difference(machine, *party[0], *item, routine, position);
                return false;
            }
        }
    }
    return true;
}

void run_barrier(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    require_same_arguments(machine, party, routine);
    // A barrier that names no scope is also the fence by which OpenCL 1.x hands results to other groups.
    const Reach reach =
        routine.arguments.size() > 1 ? reach_of(scalar_argument(*party[0], routine, 1).bits) : Reach::device;
    machine.synchronise(party, fenced_spaces(scalar_argument(*party[0], routine, 0).bits), reach, routine.party);
}

void run_fence(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& item = *party[0];
    const Bits order = scalar_argument(item, routine, 1).bits;
    const Reach reach = reach_of(scalar_argument(item, routine, 2).bits);
    if (acquires(order))
        Races::acquire_fence(item.clock, reach);
    if (releases(order))
        machine.races().release_fence(item.clock, fenced_spaces(scalar_argument(item, routine, 0).bits), reach);
}

/// Its arguments are the target, the source, the count, the stride in global memory and the event.
void run_async_copy(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& first = *party[0];
    const Bits joined = scalar_argument(first, routine, 4).bits;
    const Bits event = joined != 0 ? joined : machine.races().new_event();
    if (require_same_arguments(machine, party, routine)) {
        WorkItem copier = first;
        copier.clock = machine.races().begin_copy(event, first.position);
        Slot to = scalar_argument(first, routine, 0);
        Slot from = scalar_argument(first, routine, 1);
        const std::uint64_t size = routine.element.bytes() * (routine.element_lanes == 3 ? 4 : routine.element_lanes);
        const std::uint64_t stride = scalar_argument(first, routine, 3).bits * size;
        const bool is_to_local = routine.mode != 0;
        for (Bits left = scalar_argument(first, routine, 2).bits; left > 0 && machine.copy(copier, to, from, size);
             --left) {
            machine.spend(1);
            to.bits += is_to_local ? size : stride;
            from.bits += is_to_local ? stride : size;
        }
    }
    for (WorkItem* item : party)
        (*item)[routine.result.lanes[0]] = {event};
}

void run_wait(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& first = *party[0];
    const unsigned size = machine.program().address_bits / 8;
    for (std::int64_t at = 0; at < sign_extended(scalar_argument(first, routine, 0).bits, 32); ++at) {
        Bits awaited = 0;
        for (WorkItem* item : party) {
            Slot pointer = scalar_argument(*item, routine, 1);
            pointer.bits += at * size;
            Slot event;
            machine.read(*item, {pointer}, size, {&event, 1});
            if (!machine.require_defined(*item, event.doubt, "is waited for"))
                return;
            if (item == &first)
                awaited = event.bits;
            else if (scalar_argument(*item, routine, 0).bits != scalar_argument(first, routine, 0).bits)
                return report_difference(machine, first, *item, routine, 0);
            else if (event.bits != awaited)
                return report_difference(machine, first, *item, routine, 1);
        }
        machine.races().finish_copies(awaited);
    }
}

} // namespace

Lowered lower_synchronisation(Emitter& emitter, const Call& call) {
    using Party = Routine::Party;
    const std::string& name = call.name;
    const auto number = [&](Bits bits) { return Value{unsigned_type(32), {emitter.constant(bits)}}; };
    if (name == "barrier" || name == "work_group_barrier" || name == "intel_work_group_barrier_wait")
        return emitter.call(call.routine(run_barrier, 0, Party::work_group));
    if (name == "sub_group_barrier")
        return emitter.call(call.routine(run_barrier, 0, Party::sub_group));
    if (name == "intel_work_group_barrier_arrive")
        return Lanes{};
    if (name == "atomic_work_item_fence")
        return emitter.call(call.routine(run_fence));
    if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
        Routine routine = call.routine(run_fence);
        routine.arguments.push_back(number(name[0] == 'm' ? acquire_release : name[0] == 'r' ? acquire : release));
        routine.arguments.push_back(number(device_scope));
        return emitter.call(std::move(routine));
    }
    if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") {
        Routine routine = call.routine(run_async_copy, contains(call[0].spelling, "AS3") ? 1 : 0, Party::work_group);
        if (routine.arguments.size() == 4)
            routine.arguments.insert(routine.arguments.begin() + 3, number(1));
        routine.element = call[0].pointee;
        routine.element_lanes = call[0].pointee_lanes;
        return emitter.call(std::move(routine));
    }
    if (name == "wait_group_events")
        return emitter.call(call.routine(run_wait, 0, Party::work_group));
    return std::nullopt;
}

} // namespace clport::simulator
