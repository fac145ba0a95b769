// What a work-item can ask about itself and its pointers.

#include "backends/simulator/builtins/builtins.hpp"
#include "backends/simulator/machine/machine.hpp"

namespace clport::simulator {
namespace {

/// In the order of Query.
const Strings query_names =
    words("get_work_dim get_global_size get_global_id get_global_offset get_global_linear_id get_local_id "
          "get_local_size get_enqueued_local_size get_num_groups get_group_id get_local_linear_id get_sub_group_size "
          "get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups get_sub_group_id "
          "get_sub_group_local_id");

Space space_of(Machine& machine, const WorkItem& item, const Slot& pointer) {
    return machine.memory()[machine.whole_object(item, pointer)].space;
}

void run_to_space(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& item = *party[0];
    const Slot pointer = item[routine.arguments[0].lanes[0]];
    const bool is_there = space_of(machine, item, pointer) == static_cast<Space>(routine.mode);
    item[routine.result.lanes[0]] = is_there ? pointer : Slot{0, pointer.doubt};
}

void run_get_fence(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    WorkItem& item = *party[0];
    const Slot pointer = item[routine.arguments[0].lanes[0]];
    item[routine.result.lanes[0]] = {space_of(machine, item, pointer) == Space::local ? 1U : 2U, pointer.doubt};
}

} // namespace

Lowered lower_work_item(Emitter& emitter, const Call& call) {
    static const std::map<std::string, Space> casts{
        {"__to_global", Space::global}, {"__to_local", Space::local}, {"__to_private", Space::own}};
    if (const auto query = std::ranges::find(query_names, call.name); query != query_names.end()) {
        const Register dimension = call.operands.empty() ? 0 : call[0].lanes[0];
        return Lanes{emitter.emit(Op::query, call.result.type.bits, dimension, 0, 0, query - query_names.begin())};
    }
    if (const auto cast = casts.find(call.name); cast != casts.end())
        return emitter.call(call.routine(run_to_space, static_cast<int>(cast->second)));
    if (call.name == "get_fence")
        return emitter.call(call.routine(run_get_fence));
    if (call.name == "prefetch")
        return Lanes{};
    return std::nullopt;
}

} // namespace clport::simulator
