#pragma once

// Remembers who touched each element of local memory since the last barrier, and so finds races.

#include "backends/clang/flow/functions.hpp"
#include "backends/clang/flow/trace/value.hpp"

#include <unordered_set>

namespace clport::flow {

struct Touch {
    enum class Kind : std::uint8_t { read, write, atomic };

    const clang::Expr* site = nullptr;
    Kind kind = Kind::read;
    /// False under a condition that depends on data.
    bool is_sure = true;
    /// The address comes from data.
    bool is_sample = false;
    /// The work-item, or `copier`.
    int item = 0;
    Guesses guesses = 0;
    /// Of the value that is written.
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
    Touch earlier;
    Touch later;
    /// A call between the two that is often taken for a barrier, such as a fence; else null.
    const clang::CallExpr* weak_barrier;
    /// Races with one number lie between the same barriers.
    std::size_t interval;
};

/// What a trial saw, including the signs that its work-group is not one that the kernel was written for.
struct Observations {
    std::vector<Race> races;
    bool leaves_array = false;
    bool reads_unwritten = false;
    /// Two work-items wrote one element, as they do in a group that is wider than a tile.
    bool has_collision = false;
    /// The trial of a large group ended at a race with a collision, since the rest could change no verdict.
    bool is_given_up = false;
    /// A test of the group's size left out code for larger groups.
    bool skips_for_size = false;
    /// All that addresses rested on, and the tests that decided how much was touched between two barriers.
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

    void touch(const clang::VarDecl& object, std::int64_t offset, std::int64_t size, const Touch& touch);
    /// Notes a write to an unknown place in `object`, or in any object if that is null.
    void blur(const clang::VarDecl* object);
    /// Notes that two work-items add to one element if their data says so.
    void count_without_atomic(const clang::VarDecl& object, std::int64_t offset, Touch first, int second_item);

    /// Orders the work-items, but not the copies that they have started.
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
        bool is_blurred = false;
        std::unordered_set<std::int64_t> written;
        /// Since the last barrier: of each sort of touch, the first by two different work-items.
        std::unordered_map<std::int64_t, llvm::SmallVector<Touch, 2>> cells;
    };

    bool are_ordered_in_sub_group(const Touch& earlier, const Touch& later) const;
    Object& object_of(const clang::VarDecl& variable);
    void touch_cell(const clang::VarDecl& variable, Object& object, std::int64_t cell, const Touch& touch);
    void add_race(const clang::VarDecl& object, std::int64_t offset, const Touch& earlier, const Touch& later);

    const clang::ASTContext& ast_;
    std::int64_t sub_group_size_;
    std::map<const clang::VarDecl*, Object> objects_;
    std::vector<const clang::CallExpr*> weak_barriers_;
    std::size_t interval_ = 0;
    std::size_t sub_group_barriers_ = 0;
    bool has_copies_ = false;
    bool is_blurred_ = false;
    Observations observations_;
};

/// The type of a local variable, or what a kernel's __local parameter points to.
clang::QualType type_of_local(const clang::VarDecl& object);

} // namespace clport::flow
