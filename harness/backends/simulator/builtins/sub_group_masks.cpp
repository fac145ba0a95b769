#include "backends/simulator/builtins/sub_group_masks.hpp"

#include "backends/simulator/machine/machine.hpp"

#include <bitset>

namespace clport::simulator {
namespace {

using LaneMask = std::bitset<128>;

LaneMask first_lanes(Bits count) {
    return ~LaneMask() >> (128 - std::min<Bits>(count, 128));
}

void give_mask(WorkItem& item, const Routine& routine, const LaneMask& mask, Doubt doubt) {
    for (std::size_t lane = 0; lane < 4; ++lane)
        item[routine.result.lanes[lane]] = {(mask >> 32 * lane & first_lanes(32)).to_ullong(), doubt};
}

void run_ballot(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    LaneMask mask;
    Doubt doubt = 0;
    for (const WorkItem* item : party) {
        const Slot& vote = (*item)[routine.arguments[0].lanes[0]];
        mask[machine.query(*item, Query::sub_group_local_id) % 128] = vote.bits != 0;
        doubt = Doubts::spread(doubt, vote.doubt);
    }
    for (WorkItem* item : party)
        give_mask(*item, routine, mask, doubt);
}

/// The bits of its mode take the lanes below the work-item's, its own, and those above.
LaneMask lanes_around(Machine& machine, const WorkItem& item, int mode) {
    const Bits own = machine.query(item, Query::sub_group_local_id);
    const std::array parts{first_lanes(own), LaneMask(1) << own, ~first_lanes(own + 1)};
    LaneMask mask;
    for (std::size_t part = 0; part < parts.size(); ++part)
        mask |= (mode >> part & 1) != 0 ? parts[part] : LaneMask();
    return mask & first_lanes(machine.query(item, Query::sub_group_size));
}

void run_get_mask(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    for (WorkItem* item : party)
        give_mask(*item, routine, lanes_around(machine, *item, routine.mode), 0);
}

void run_read_mask(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    for (WorkItem* item : party) {
        LaneMask mask;
        Slot result;
        for (std::size_t lane = 0; lane < 4; ++lane) {
            const Slot& part = (*item)[routine.arguments[0].lanes[lane]];
            mask |= LaneMask(part.bits) << 32 * lane;
            result.doubt = Doubts::spread(result.doubt, part.doubt);
        }
        if (routine.arguments.size() > 1)
            mask &= LaneMask(1) << (*item)[routine.arguments[1].lanes[0]].bits;
        else
            mask &= lanes_around(machine, *item, routine.mode);
        result.bits = mask.count();
        if (routine.name.ends_with("sb")) {
            for (std::size_t step = 0; step < mask.size(); ++step) {
                const std::size_t bit = routine.name.ends_with("msb") ? step : mask.size() - 1 - step;
                result.bits = mask[bit] ? bit : result.bits;
            }
            if (mask.none())
                result.doubt =
                    machine.undefined_result(*item, "undefined-result", [&] { return routine.name + " finds no bit"; });
        }
        (*item)[routine.result.lanes[0]] = result;
    }
}

} // namespace

Lowered lower_sub_group_mask(Emitter& emitter, const Call& call) {
    static const std::map<std::string, std::pair<decltype(Routine::run), int>> functions{
        {"sub_group_ballot", {run_ballot, 0}},
        {"get_sub_group_lt_mask", {run_get_mask, 1}},
        {"get_sub_group_eq_mask", {run_get_mask, 2}},
        {"get_sub_group_le_mask", {run_get_mask, 3}},
        {"get_sub_group_gt_mask", {run_get_mask, 4}},
        {"get_sub_group_ge_mask", {run_get_mask, 6}},
        {"sub_group_ballot_exclusive_scan", {run_read_mask, 1}},
        {"sub_group_inverse_ballot", {run_read_mask, 2}},
        {"sub_group_ballot_inclusive_scan", {run_read_mask, 3}},
        {"sub_group_ballot_bit_count", {run_read_mask, 7}},
        {"sub_group_ballot_bit_extract", {run_read_mask, 7}},
        {"sub_group_ballot_find_lsb", {run_read_mask, 7}},
        {"sub_group_ballot_find_msb", {run_read_mask, 7}}};
    const auto found = functions.find(call.name);
    if (found == functions.end())
        return std::nullopt;
    const auto [run, mode] = found->second;
    return emitter.call(call.routine(run, mode, Routine::Party::active_in_sub_group));
}

} // namespace clport::simulator
