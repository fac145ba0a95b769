#pragma once

// Shadow memory: the accesses to each element of local memory in the current barrier interval, and the races among
// them.

#include "backends/clang/flow/functions.hpp"
#include "backends/clang/flow/trace/value.hpp"

#include <unordered_set>

namespace clport::flow {

struct LocalAccess {
    enum class Kind : std::uint8_t { read, write, atomic };

    const clang::Expr* site = nullptr;
    Kind kind = Kind::read;
    /// False under a data-dependent condition.
    bool is_certain = true;
    /// The address is data-dependent.
    bool is_sample = false;
    /// The work-item, or `copier`.
    int item = 0;
    Guesses guesses = 0;
    /// The value number of what is written.
    std::int64_t identity = 0;
    /// How many fences and barriers without the local fence came before.
    std::size_t weak_barriers = 0;
    std::size_t sub_group_barriers = 0;

    /// Stands for whichever work-item makes an async_work_group_copy.
    static constexpr int copier = -1;
};

struct Race {
    const clang::VarDecl* object;
    std::int64_t offset;
    LocalAccess earlier;
    LocalAccess later;
    /// A call between the two that is often taken for a barrier, such as a fence; else null.
    const clang::CallExpr* weak_barrier;
    /// The number of the barrier interval.
    std::size_t interval;
};

/// What a trace saw, including the signs that the kernel was not written for its work-group size.
struct Observations {
    std::vector<Race> races;
    bool leaves_array = false;
    bool reads_unwritten = false;
    /// Two work-items wrote one element, as they do in a group that is wider than a tile.
    bool has_collision = false;
    /// The trace of a large group ended at a race with a collision, since the rest could change no verdict.
    bool has_ended_early = false;
    /// A test of the group's size left out code for larger groups.
    bool skips_for_size = false;
    /// The guessed inputs on which addresses depended, or the branches around accesses within a barrier interval.
    Guesses guesses = 0;
    /// Why the trace left out code that the group would run, to complete "... because"; empty if it did not.
    std::string gap;

    void note_gap(std::string_view why) {
        if (gap.empty())
            gap = why;
    }
};

class LocalMemory {
public:
    LocalMemory(const clang::ASTContext& ast, std::int64_t sub_group_size)
        : ast_(ast), sub_group_size_(sub_group_size) {}

    void access(const clang::VarDecl& object, std::int64_t offset, std::int64_t size, const LocalAccess& access);
    /// Notes a write to an unknown place in `object`, or in any object if that is null.
    void note_unknown_write(const clang::VarDecl* object);
    /// Records the race of two work-items that increment one element under a data-dependent condition or index.
    void count_without_atomic(const clang::VarDecl& object, std::int64_t offset, LocalAccess first, int second_item);

    /// Starts a barrier interval. Asynchronous copies stay pending.
    void barrier();
    void sub_group_barrier() { ++sub_group_barriers_; }
    void finish_copies();
    void weak_barrier(const clang::CallExpr& call) { weak_barriers_.push_back(&call); }

    /// Whether anything was accessed since the last barrier.
    bool has_accesses() const;

    Observations& observations() { return observations_; }

private:
    struct Object {
        /// The size of its smallest scalar, which is that of a cell.
        std::int64_t grain = 1;
        std::int64_t size = 0;
        bool has_unknown_write = false;
        std::unordered_set<std::int64_t> written;
        /// In this barrier interval: for each class of access, the first by two different work-items.
        std::unordered_map<std::int64_t, llvm::SmallVector<LocalAccess, 2>> cells;
    };

    bool are_ordered_in_sub_group(const LocalAccess& earlier, const LocalAccess& later) const;
    Object& object_of(const clang::VarDecl& variable);
    void access_cell(const clang::VarDecl& variable, Object& object, std::int64_t cell, const LocalAccess& access);
    void add_race(const clang::VarDecl& object, std::int64_t offset, const LocalAccess& earlier,
                  const LocalAccess& later);

    const clang::ASTContext& ast_;
    std::int64_t sub_group_size_;
    std::map<const clang::VarDecl*, Object> objects_;
    std::vector<const clang::CallExpr*> weak_barriers_;
    std::size_t interval_ = 0;
    std::size_t sub_group_barriers_ = 0;
    bool has_copies_ = false;
    bool has_unknown_write_ = false;
    Observations observations_;
};

/// The type of a local variable, or what a kernel's __local parameter points to.
clang::QualType type_of_local(const clang::VarDecl& object);

} // namespace clport::flow
