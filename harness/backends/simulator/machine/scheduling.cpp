// Each work-item runs until it must wait for others. A sub-group gets as far as it can before the next one starts.

#include "backends/simulator/machine/machine.hpp"

#include <algorithm>
#include <utility>

namespace clport::simulator {
namespace {

using State = WorkItem::State;
using Party = Routine::Party;

constexpr std::uint64_t most_register_bytes = std::uint64_t{2} << 30;
/// After this many turns in a row a work-item lets the others run, even if it has made no atomic operation.
constexpr int most_turns = 512;
/// What is still run once a work-item has gone astray, to find the other side of a race and the faults beside it.
constexpr std::uint64_t instructions_after_error = 4'000'000;

template <class Iterator>
void arrange(Iterator first, Iterator last, Order order, Bits& state) {
    if (order == Order::falling)
        std::reverse(first, last);
    // std::shuffle differs from one library to the next.
    for (auto count = last - first; order == Order::shuffled && count > 1; --count)
        std::iter_swap(first + count - 1, first + (state = scattered(state)) % count);
}

bool is_at_same_call(const WorkItem& one, const WorkItem& other) {
    return one.state == other.state && one.position == other.position && one.calls == other.calls;
}

/// Code is laid out in the order of the source, so the work-items that are behind may yet catch up.
bool is_behind(const WorkItem& one, const WorkItem& other) {
    for (std::size_t depth = 0;; ++depth) {
        const Position mine = depth < one.calls.size() ? one.calls[depth] : one.position;
        const Position theirs = depth < other.calls.size() ? other.calls[depth] : other.position;
        if (mine != theirs || depth >= one.calls.size())
            return mine < theirs;
    }
}

} // namespace

Machine::Machine(const Program& program, std::vector<Instruction> code, const Variation& variation, std::uint64_t seed,
                 bool watches_races)
    : program_(program), code_(std::move(code)), variation_(variation), seed_(seed), memory_(program, watches_races),
      first_registers_(program.registers), blocks_run_(code_.size()) {
    if (variation.freedom == Freedom::order)
        order_ = static_cast<Order>(variation.choice);
    for (Slot& slot : first_registers_)
        slot.bits += memory_[slot.object].address;
}

void Machine::begin_launch(const Kernel& kernel, const Geometry& geometry,
                           const std::vector<std::vector<Slot>>& arguments) {
    kernel_ = &kernel;
    geometry_ = geometry;
    if (volume(geometry.local) > most_register_bytes / (first_registers_.size() * sizeof(Slot) + sizeof(WorkItem)))
        throw Unsupported("a work-group whose values take more than 2 GiB");
    own_size_ = memory_.reserve_own(volume(geometry.local));
    for (std::size_t position = 0; position < arguments.size(); ++position) {
        const Lanes& lanes = kernel.parameters[position].lanes;
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            first_registers_[lanes[lane]] = arguments[position][lane];
            for (std::vector<Slot>& registers : register_files_)
                registers[lanes[lane]] = arguments[position][lane];
        }
    }
    local_objects_.clear();
    for (std::uint32_t index = 0; index < memory_.count(); ++index) {
        if (memory_[index].space == Space::local)
            local_objects_.push_back(index);
    }
    races_.begin_launch();
}

void Machine::take_turn(WorkItem& item) {
    if (item.registers == nullptr) {
        if (free_contexts_.empty()) {
            const std::uint64_t own_offset = register_files_.size() * own_size_;
            free_contexts_.emplace_back(register_files_.emplace_back(first_registers_).data(), own_offset);
        }
        std::tie(item.registers, item.own_offset) = free_contexts_.back();
        free_contexts_.pop_back();
    }
    const std::uint32_t atomics = item.atomics;
    for (int turn = 0; turn < most_turns && item.state == State::ready && item.atomics == atomics; ++turn) {
        interpret(item);
        last_position_ = item.position;
        if (has_errors_ && item.is_astray && !std::exchange(has_strayed_, true))
            limit_ = std::min(limit_, instructions_ + instructions_after_error);
        if (instructions_ > limit_)
            throw GroupEnded{Ending::out_of_instructions};
    }
    if (item.state == State::finished)
        free_contexts_.emplace_back(std::exchange(item.registers, nullptr), item.own_offset);
}

void Machine::require_same_iteration(std::span<WorkItem* const> party) {
    const WorkItem& first = *party.front();
    for (std::size_t depth = 0; depth <= first.calls.size(); ++depth) {
        const auto loops = program_.iterations.find(depth < first.calls.size() ? first.calls[depth] : first.position);
        for (const Register counter :
             loops != program_.iterations.end() ? std::span(loops->second) : std::span<const Register>()) {
            for (const WorkItem* other : party) {
                if ((*other)[counter].bits != first[counter].bits)
                    report_divergence(first, *other);
            }
        }
    }
}

void Machine::carry_out(std::span<WorkItem* const> party) {
    const Routine& routine = routine_at(*party.front());
    if (routine.party != Party::active_in_sub_group)
        require_same_iteration(party);
    if (observer_ != nullptr)
        observer_->note_meeting(party.front()->position);
    routine.run(*this, party, routine);
    for (WorkItem* item : party) {
        item->state = State::ready;
        ++item->position;
    }
}

void Machine::synchronise(std::span<WorkItem* const> party, unsigned spaces, Reach reach, Party kind) {
    std::vector<Clock*> clocks(party.size());
    std::ranges::transform(party, clocks.begin(), [](WorkItem* item) { return &item->clock; });
    races_.barrier(clocks, spaces, reach, kind == Party::work_group);
}

bool Machine::meet_in_sub_group(std::span<WorkItem> members) {
    const auto rank = [&](const WorkItem& item) { return routine_at(item).party; };
    const WorkItem* first = nullptr;
    for (const WorkItem& item : members) {
        if (item.state != State::waiting || rank(item) == Party::work_group)
            continue;
        if (first == nullptr || rank(item) < rank(*first) || (rank(item) == rank(*first) && is_behind(item, *first)))
            first = &item;
    }
    if (first == nullptr)
        return false;
    std::vector<WorkItem*> party;
    for (WorkItem& item : members) {
        if (is_at_same_call(item, *first))
            party.push_back(&item);
        else if (rank(*first) == Party::sub_group)
            report_divergence(*first, item);
    }
    carry_out(party);
    return true;
}

bool Machine::run_sub_group(std::span<WorkItem* const> turns) {
    const std::span members(*std::ranges::min_element(turns), turns.size());
    do {
        bool has_yielded = false;
        for (WorkItem* item : turns) {
            if (item->state == State::ready)
                take_turn(*item);
            has_yielded = has_yielded || item->state == State::ready;
        }
        if (has_yielded)
            return true;
    } while (meet_in_sub_group(members));
    return false;
}

bool Machine::meet_in_group() {
    const auto waiting = std::ranges::find(items_, State::waiting, &WorkItem::state);
    if (waiting == items_.end())
        return false;
    std::vector<WorkItem*> party;
    party.reserve(items_.size());
    for (WorkItem& item : items_) {
        if (!is_at_same_call(item, *waiting))
            report_divergence(*waiting, item);
        party.push_back(&item);
    }
    carry_out(party);
    return true;
}

Ending Machine::run_group(std::uint64_t id, std::uint64_t limit) {
    limit_ = has_strayed_ ? limit_ : limit;
    group_.id = coordinates(id, geometry_.group_counts());
    group_.size = geometry_.size_of_group(group_.id);
    const auto size = static_cast<std::uint32_t>(volume(group_.size));
    races_.begin_group(id, size, geometry_.sub_group_size);
    for (const std::uint32_t object : local_objects_) {
        memory_.unset(object);
        spend(memory_[object].size / 256);
    }
    items_.resize(size);
    std::vector<WorkItem*> turns(size);
    for (std::uint32_t index = 0; index < size; ++index) {
        WorkItem& item = items_[index];
        item.calls.clear();
        item = {.position = kernel_->start, .calls = std::move(item.calls), .clock = races_.start(index)};
        turns[index] = &item;
    }
    Bits state = seed_ ^ id;
    std::vector<std::span<WorkItem*>> sub_groups;
    for (std::uint32_t first = 0; first < size; first += geometry_.sub_group_size) {
        sub_groups.emplace_back(&turns[first], std::min(geometry_.sub_group_size, size - first));
        arrange(sub_groups.back().begin(), sub_groups.back().end(), order_, state);
    }
    arrange(sub_groups.begin(), sub_groups.end(), order_, state);
    try {
        for (bool goes_on = true; goes_on;) {
            goes_on = false;
            for (const std::span<WorkItem*> sub_group : sub_groups)
                goes_on = run_sub_group(sub_group) || goes_on;
            goes_on = goes_on || meet_in_group();
        }
    } catch (const GroupEnded& ended) {
        for (const WorkItem& item : items_) {
            if (item.registers != nullptr)
                free_contexts_.emplace_back(item.registers, item.own_offset);
        }
        return ended.ending;
    }
    if (const auto copy = races_.unfinished_copy())
        report_unwaited(*copy);
    return Ending::finished;
}

} // namespace clport::simulator
