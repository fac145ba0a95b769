#pragma once

// Finds two accesses to one place that nothing orders.
//
// Time is counted in stamps. A work-group takes a block of them, one for each work-item and one for its asynchronous
// copies, when it starts and at each barrier or fence. Groups run one after another, so one stamp tells who made an
// access and between which barriers, and most accesses are cleared by comparing it with two bounds.

#include "backends/simulator/code/program.hpp"
#include "backends/simulator/machine/zeroed.hpp"

#include <functional>
#include <optional>
#include <unordered_map>

namespace clport::simulator {

using Stamp = std::uint64_t;

/// Whom an atomic operation or a fence synchronises with.
enum class Reach : std::uint8_t {
    none,
    work_group,
    device,
    /// Only among a History's reads, which also hold a plain store that another of the same value has replaced.
    replaced_store
};

/// One access: its stamp, its Reach if it is atomic, and its position in the code.
class Record {
public:
    Record() = default;
    Record(Stamp stamp, Reach reach, Position position)
        : bits_((stamp << 2 | static_cast<Bits>(reach)) << position_bits | position) {}

    Stamp stamp() const { return bits_ >> (position_bits + 2); }
    Reach reach() const { return static_cast<Reach>(bits_ >> position_bits & 3); }
    Position position() const { return static_cast<Position>(bits_ & low_bits(position_bits)); }

private:
    Bits bits_ = 0;
};

/// For each cell of a piece of memory, the last write, and the oldest read and atomic write that may still race.
struct History {
    Space space = Space::global;
    std::uint64_t size = 0;
    /// A cell has `1 << shift` bytes. It shrinks to the smallest access that is made.
    unsigned shift = 2;
    Zeroed<Record> writes;
    Zeroed<Record> reads;
    Zeroed<Record> atomics;

    History(Space space, std::uint64_t size);
    void grow(std::uint64_t new_size);
};

/// The atomic variables whose releases someone has learnt of. Two or more count as all, which may hide a race and never
/// makes one up.
struct Sources {
    const void* only = nullptr;
    bool are_many = false;

    void add(const Sources& more) {
        are_many = are_many || more.are_many || (only != nullptr && more.only != nullptr && only != more.only);
        only = more.only != nullptr ? more.only : only;
    }
};

/// What one work-item has been ordered with.
struct Clock {
    /// What the work-item's last fence put before its later atomic operations.
    struct Fence {
        Stamp own = 0;
        Stamp group = 0;
        Reach reach = Reach::none;
        /// The atomic variable that first passed it on.
        const void* published_at = nullptr;
    };

    Stamp stamp = 0;
    std::uint32_t index = 0;
    std::uint32_t sub_group = 0;
    /// Whether it has used shared memory since its last fence.
    bool has_accessed = false;
    std::array<Fence, shared_spaces> fences{};
    /// The last release that it has acquired within its group and across groups, and that a fence would acquire.
    std::uint64_t acquired = 0;
    std::uint64_t acquired_widely = 0;
    std::uint64_t seen = 0;
    Sources sources;
    /// The last atomic variable whose value it used. That value tells it that earlier operations there are over.
    const void* observed = nullptr;
};

struct Conflict {
    Record other;
    bool was_write = false;
};

class Races {
public:
    struct Access {
        History& history;
        std::uint64_t offset;
        std::uint64_t size;
        Position position;
        Reach reach = Reach::none;
        /// Identifies the first byte, as for `Clock::observed`.
        const void* location = nullptr;
    };

    /// A work-item by its group's linear id and its own. Its index is the group's size for an asynchronous copy.
    struct Actor {
        std::uint64_t group;
        std::uint32_t index;
    };

    void begin_launch();
    void begin_group(std::uint64_t id, std::uint32_t size, std::uint32_t sub_group_size);
    Clock start(std::uint32_t index) const;

    /// Whether a plain access was noted at once, as racing with nothing. If not, `read` or `write` must see it.
    bool try_read(History& history, std::uint64_t offset, std::uint64_t size, Clock& clock, Position position) const;
    bool try_write(History& history, std::uint64_t offset, std::uint64_t size, Clock& clock, Position position) const;

    std::optional<Conflict> read(const Access& access, Clock& clock);
    /// `changes` says whether the bytes in a range, counted from the access's start, get another value.
    std::optional<Conflict> write(const Access& access, Clock& clock,
                                  const std::function<bool(std::uint64_t, std::uint64_t)>& changes);

    /// `spaces` is the set that is fenced. Any barrier puts earlier reads before later writes.
    void barrier(std::span<Clock* const> clocks, unsigned spaces, Reach reach, bool is_whole_group);
    void release_fence(Clock& clock, unsigned spaces, Reach reach);
    static void acquire_fence(Clock& clock, Reach reach);
    /// Passes on what the work-item's fences have released, to whoever reads the atomic variable.
    void publish(Clock& clock, const void* location, Reach reach);
    /// Reading the atomic variable acquires within `reach`, or with none only after a later fence.
    void observe(Clock& clock, const void* location, Reach reach) const;

    /// A clock for the accesses of an asynchronous copy, which nothing is ordered with until `finish_copies`.
    Clock begin_copy(Bits event, Position position);
    void finish_copies(Bits event);
    /// The call that began the group's first copy that nothing has waited for.
    std::optional<Position> unfinished_copy() const;
    Bits new_event() { return ++events_; }

    Actor actor_of(Stamp stamp) const;
    bool is_of_this_launch(Record record) const { return record.stamp() >= floors_[0]; }

private:
    struct Group {
        Stamp first;
        std::uint64_t id;
        std::uint32_t block;
        std::uint32_t first_release;
    };

    /// Accesses before `own` by one work-item, and before `group` by all of its group.
    struct Release {
        std::uint64_t time;
        Stamp own;
        Stamp group;
        std::uint32_t index;
        Space space;
        Reach reach;
        const void* location;
    };

    /// What reading an atomic variable tells: the releases up to a time, on itself and on those that it relays.
    struct News {
        std::uint64_t time = 0;
        Sources sources;
    };

    /// The stamps before which accesses are ordered with what follows: writes by space, and reads.
    struct Barriers {
        std::array<Stamp, shared_spaces> fenced{};
        Stamp passed = 0;
    };

    struct Copy {
        Stamp stamp;
        Bits event;
        Position position;
    };

    Stamp new_block();
    const Group& group_of(Stamp stamp) const;
    bool is_behind(Stamp stamp, unsigned space, Stamp barrier) const {
        return stamp < floors_[space] || stamp - first_ < barrier - first_;
    }
    bool is_ordered(Record record, bool was_write, const Access& access, const Clock& clock) const;
    bool is_released(Stamp stamp, const Group& group, Space space, const Clock& clock) const;
    bool is_unfenced_pixel(Record write, const Clock& clock) const;
    bool is_atomic_pair(Record record, const Access& access) const;

    Stamp next_ = 1;
    /// Of the present group.
    Stamp first_ = 1;
    std::uint32_t sub_group_size_ = 1;
    /// By space, the stamps before which all is over: the launch's first, or for local memory the group's.
    std::array<Stamp, shared_spaces> floors_{};
    Barriers barriers_;
    /// What `barriers_` was when no copy was under way.
    Barriers settled_;
    std::vector<Barriers> sub_group_barriers_;
    /// By work-item and space, its last fence before the group's last barrier. Empty until one is made.
    std::vector<std::array<Stamp, shared_spaces>> own_fences_;
    /// Something besides the group's barriers may have ordered accesses.
    bool has_finer_order_ = false;
    std::vector<Copy> copies_;
    Bits events_ = 0;
    std::vector<Group> groups_;
    std::vector<Release> releases_;
    std::uint64_t time_ = 0;
    std::unordered_map<const void*, News> news_;
};

inline bool Races::try_read(History& history, std::uint64_t offset, std::uint64_t size, Clock& clock,
                            Position position) const {
    const unsigned shift = history.shift;
    if (((offset | size) & ((1U << shift) - 1)) != 0 || history.atomics)
        return false;
    const auto space = static_cast<unsigned>(history.space);
    std::uint64_t cell = offset >> shift;
    do {
        const Stamp written = history.writes[cell].stamp();
        if (!is_behind(written, space, settled_.fenced[space]) && written != clock.stamp)
            return false;
        const Stamp read = history.reads[cell].stamp();
        if (is_behind(read, space, settled_.passed))
            history.reads[cell] = {clock.stamp, Reach::none, position};
        else if (has_finer_order_ && read != clock.stamp)
            return false;
    } while (++cell < (offset + size) >> shift);
    clock.has_accessed = true;
    return true;
}

inline bool Races::try_write(History& history, std::uint64_t offset, std::uint64_t size, Clock& clock,
                             Position position) const {
    const unsigned shift = history.shift;
    if (((offset | size) & ((1U << shift) - 1)) != 0 || history.atomics)
        return false;
    const auto space = static_cast<unsigned>(history.space);
    std::uint64_t cell = offset >> shift;
    do {
        const Stamp written = history.writes[cell].stamp();
        const Stamp read = history.reads[cell].stamp();
        if ((!is_behind(written, space, settled_.fenced[space]) && written != clock.stamp) ||
            (!is_behind(read, space, settled_.passed) && read != clock.stamp))
            return false;
        history.writes[cell] = {clock.stamp, Reach::none, position};
    } while (++cell < (offset + size) >> shift);
    clock.has_accessed = true;
    return true;
}

} // namespace clport::simulator
