#include "backends/simulator/machine/races.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clport::simulator {
namespace {

std::uint64_t cell_count(const History& history) {
    return (history.size >> history.shift) + 1;
}

/// Splits the cells until the access covers whole ones.
void fit_cells(History& history, std::uint64_t offset, std::uint64_t size) {
    const auto shift = static_cast<unsigned>(std::countr_zero(offset | size));
    if (shift >= history.shift)
        return;
    const unsigned finer = history.shift - shift;
    history.shift = shift;
    for (Zeroed<Record>* records : {&history.writes, &history.reads, &history.atomics}) {
        if (!*records)
            continue;
        Zeroed<Record> split = zeroed<Record>(cell_count(history));
        for (std::uint64_t cell = 0; cell < cell_count(history); ++cell) {
            if (const Record record = (*records)[cell >> finer]; record.stamp() != 0)
                split[cell] = record;
        }
        *records = std::move(split);
    }
}

} // namespace

void History::grow(std::uint64_t new_size) {
    const std::uint64_t cells = cell_count(*this);
    size = new_size;
    for (Zeroed<Record>* records : {&writes, &reads, &atomics}) {
        if (*records)
            extend(*records, cells, cell_count(*this));
    }
}

History::History(Space space, std::uint64_t size)
    : space(space), size(size), writes(zeroed<Record>(cell_count(*this))), reads(zeroed<Record>(cell_count(*this))) {}

void Races::begin_launch() {
    floors_.fill(next_);
    groups_.clear();
    releases_.clear();
    news_.clear();
}

void Races::begin_group(std::uint64_t id, std::uint32_t size, std::uint32_t sub_group_size) {
    groups_.push_back({next_, id, size + 1, static_cast<std::uint32_t>(releases_.size())});
    floors_[static_cast<unsigned>(Space::local)] = first_ = new_block();
    sub_group_size_ = sub_group_size;
    settled_ = barriers_ = {{first_, first_, first_}, first_};
    sub_group_barriers_.clear();
    own_fences_.clear();
    copies_.clear();
    has_finer_order_ = false;
}

Clock Races::start(std::uint32_t index) const {
    return {.stamp = first_ + index, .index = index, .sub_group = index / sub_group_size_};
}

Stamp Races::new_block() {
    return std::exchange(next_, next_ + groups_.back().block);
}

const Races::Group& Races::group_of(Stamp stamp) const {
    return stamp >= first_ ? groups_.back() : *std::prev(std::ranges::upper_bound(groups_, stamp, {}, &Group::first));
}

Races::Actor Races::actor_of(Stamp stamp) const {
    const Group& group = group_of(stamp);
    return {group.id, static_cast<std::uint32_t>((stamp - group.first) % group.block)};
}

bool Races::is_released(Stamp stamp, const Group& group, Space space, const Clock& clock) const {
    const bool is_own_group = &group == &groups_.back();
    const std::uint64_t acquired = is_own_group ? clock.acquired : clock.acquired_widely;
    const std::uint32_t index = (stamp - group.first) % group.block;
    const std::size_t end = is_own_group ? releases_.size() : (&group + 1)->first_release;
    for (std::size_t at = group.first_release; at < end && releases_[at].time <= acquired; ++at) {
        const Release& release = releases_[at];
        if ((clock.sources.are_many || clock.sources.only == release.location) && release.space == space &&
            (is_own_group || release.reach == Reach::device) &&
            (stamp < release.group || (release.index == index && stamp < release.own)))
            return true;
    }
    return false;
}

bool Races::is_ordered(Record record, bool was_write, const Access& access, const Clock& clock) const {
    const Stamp stamp = record.stamp();
    const auto space = static_cast<unsigned>(access.history.space);
    if (stamp < floors_[space] || stamp == clock.stamp)
        return true;
    if (record.reach() != Reach::none && access.reach == Reach::none && clock.observed == access.location)
        return true;
    const Group& group = group_of(stamp);
    if (stamp >= first_) {
        const std::uint32_t index = (stamp - first_) % group.block;
        if (index == group.block - 1)
            return std::ranges::count(copies_, stamp, &Copy::stamp) == 0;
        const auto is_before = [&](const Barriers& last) {
            return stamp < (was_write ? last.fenced[space] : last.passed);
        };
        if (index == clock.index || is_before(barriers_) ||
            (index < own_fences_.size() && stamp < own_fences_[index][space]))
            return true;
        if (index / sub_group_size_ == clock.sub_group && clock.sub_group < sub_group_barriers_.size() &&
            is_before(sub_group_barriers_[clock.sub_group]))
            return true;
    }
    return is_released(stamp, group, access.history.space, clock);
}

/// A work-item sees what it wrote to an image only after a fence.
bool Races::is_unfenced_pixel(Record write, const Clock& clock) const {
    return write.stamp() >= std::max(first_, clock.fences[static_cast<unsigned>(Space::image)].own) &&
           actor_of(write.stamp()).index == clock.index;
}

bool Races::is_atomic_pair(Record record, const Access& access) const {
    return std::min(record.reach(), access.reach) >= (record.stamp() >= first_ ? Reach::work_group : Reach::device);
}

std::optional<Conflict> Races::read(const Access& access, Clock& clock) {
    History& history = access.history;
    fit_cells(history, access.offset, access.size);
    clock.has_accessed = true;
    std::optional<Conflict> conflict;
    const std::uint64_t end = (access.offset + access.size) >> history.shift;
    for (std::uint64_t cell = access.offset >> history.shift; cell < end; ++cell) {
        if (const Record write = history.writes[cell];
            !is_ordered(write, true, access, clock) ||
            (history.space == Space::image && is_unfenced_pixel(write, clock)))
            conflict = {write, true};
        if (history.atomics) {
            const Record atomic = history.atomics[cell];
            if (!is_atomic_pair(atomic, access) && !is_ordered(atomic, true, access, clock))
                conflict = {atomic, true};
        }
        // A plain read races with more than an atomic one does.
        Record& read = history.reads[cell];
        if (is_ordered(read, false, access, clock) ||
            (access.reach < read.reach() && read.reach() != Reach::replaced_store))
            read = {clock.stamp, access.reach, access.position};
    }
    return conflict;
}

std::optional<Conflict> Races::write(const Access& access, Clock& clock,
                                     const std::function<bool(std::uint64_t, std::uint64_t)>& changes) {
    History& history = access.history;
    fit_cells(history, access.offset, access.size);
    const bool is_atomic = access.reach != Reach::none;
    if (is_atomic && !history.atomics)
        history.atomics = zeroed<Record>(cell_count(history));
    clock.has_accessed = true;
    const Record record(clock.stamp, access.reach, access.position);
    std::optional<Conflict> conflict;
    const std::uint64_t end = (access.offset + access.size) >> history.shift;
    for (std::uint64_t cell = access.offset >> history.shift; cell < end; ++cell) {
        const Record write = history.writes[cell];
        const Record read = history.reads[cell];
        const bool meets_write = !is_ordered(write, true, access, clock);
        const bool meets_read = !is_atomic_pair(read, access) && !is_ordered(read, false, access, clock);
        // Whoever stores what was just stored changes nothing, for any reader either.
        const bool is_repeat = !is_atomic && (meets_write || (meets_read && write.stamp() == clock.stamp)) &&
                               !changes((cell << history.shift) - access.offset, 1U << history.shift);
        if (is_repeat && meets_write && !meets_read)
            history.reads[cell] = {write.stamp(), Reach::replaced_store, write.position()};
        else if (!is_repeat && meets_write)
            conflict = {write, true};
        else if (!is_repeat && meets_read && read.reach() == Reach::replaced_store)
            conflict = {{read.stamp(), Reach::none, read.position()}, true};
        else if (!is_repeat && meets_read)
            conflict = {read, false};
        if (history.atomics) {
            Record& atomic = history.atomics[cell];
            const bool is_over = is_ordered(atomic, true, access, clock);
            if (!is_over && !is_atomic_pair(atomic, access))
                conflict = {atomic, true};
            if (is_over)
                atomic = is_atomic ? record : Record();
        }
        if (!is_atomic)
            history.writes[cell] = record;
    }
    return conflict;
}

void Races::barrier(std::span<Clock* const> clocks, unsigned spaces, Reach reach, bool is_whole_group) {
    const Stamp block = new_block();
    if (!is_whole_group) {
        has_finer_order_ = true;
        sub_group_barriers_.resize(groups_.back().block / sub_group_size_ + 1);
    }
    Barriers& last = is_whole_group ? barriers_ : sub_group_barriers_[clocks.front()->sub_group];
    last.passed = block;
    for (unsigned space = 0; space < shared_spaces; ++space) {
        if ((spaces >> space & 1) != 0)
            last.fenced[space] = block;
    }
    if (copies_.empty())
        settled_ = barriers_;
    // What one work-item has learnt, it can tell the others.
    Clock joint;
    for (const Clock* clock : clocks) {
        joint.acquired = std::max(joint.acquired, clock->acquired);
        joint.acquired_widely = std::max(joint.acquired_widely, clock->acquired_widely);
        joint.seen = std::max(joint.seen, clock->seen);
        joint.sources.add(clock->sources);
        joint.observed = clock->observed != nullptr ? clock->observed : joint.observed;
    }
    if (spaces != 0)
        acquire_fence(joint, reach);
    for (Clock* clock : clocks) {
        clock->stamp = block + clock->index;
        if (is_whole_group && !own_fences_.empty())
            std::ranges::transform(clock->fences, own_fences_[clock->index].begin(), &Clock::Fence::own);
        clock->acquired = joint.acquired;
        clock->acquired_widely = joint.acquired_widely;
        clock->seen = joint.seen;
        clock->sources = joint.sources;
        clock->observed = clock->observed != nullptr ? clock->observed : joint.observed;
        for (unsigned space = 0; space < shared_spaces; ++space) {
            Clock::Fence& fence = clock->fences[space];
            if ((spaces >> space & 1) != 0)
                fence = {block, barriers_.fenced[space], std::max(reach, fence.reach)};
        }
    }
}

void Races::release_fence(Clock& clock, unsigned spaces, Reach reach) {
    has_finer_order_ = true;
    own_fences_.resize(groups_.back().block);
    if (std::exchange(clock.has_accessed, false))
        clock.stamp = new_block() + clock.index;
    for (unsigned space = 0; space < shared_spaces; ++space) {
        // Kernels of OpenCL 1.x fence after any barrier, and let one work-item tell the other groups.
        const Clock::Fence fence{clock.stamp, barriers_.passed, reach};
        Clock::Fence& last = clock.fences[space];
        if ((spaces >> space & 1) != 0 && (last.own != fence.own || last.reach < reach))
            last = fence;
    }
}

void Races::acquire_fence(Clock& clock, Reach reach) {
    clock.acquired = std::max(clock.acquired, clock.seen);
    if (reach == Reach::device)
        clock.acquired_widely = std::max(clock.acquired_widely, clock.seen);
}

void Races::publish(Clock& clock, const void* location, Reach reach) {
    for (unsigned space = 0; space < shared_spaces; ++space) {
        Clock::Fence& fence = clock.fences[space];
        if (fence.reach == Reach::none)
            continue;
        if (fence.published_at == nullptr) {
            releases_.push_back({++time_, fence.own, fence.group, clock.index, static_cast<Space>(space),
                                 std::min(fence.reach, reach), location});
            fence.published_at = reach >= fence.reach ? location : nullptr;
        }
        News& news = news_[location];
        news.time = time_;
        for (const Sources& more : {Sources{location}, Sources{fence.published_at}, clock.sources})
            news.sources.add(more);
        has_finer_order_ = true;
    }
}

void Races::observe(Clock& clock, const void* location, Reach reach) const {
    clock.observed = location;
    if (const auto found = news_.find(location); found != news_.end()) {
        clock.seen = std::max(clock.seen, found->second.time);
        clock.sources.add(found->second.sources);
    }
    if (reach != Reach::none)
        acquire_fence(clock, reach);
}

Clock Races::begin_copy(Bits event, Position position) {
    has_finer_order_ = true;
    const std::uint32_t index = groups_.back().block - 1;
    copies_.push_back({new_block() + index, event, position});
    return {.stamp = copies_.back().stamp, .index = index, .sub_group = ~0U};
}

std::optional<Position> Races::unfinished_copy() const {
    return copies_.empty() ? std::nullopt : std::optional(copies_.front().position);
}

void Races::finish_copies(Bits event) {
    std::erase_if(copies_, [&](const Copy& copy) { return copy.event == event; });
    if (copies_.empty())
        settled_ = barriers_;
}

} // namespace clport::simulator
