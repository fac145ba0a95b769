#pragma once

// The tracer's abstract values, each with one lane for each work-item of the group.

#include <clang/AST/Decl.h>
#include <clang/AST/OperationKinds.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <memory>
#include <vector>

namespace clport::flow {

inline constexpr std::size_t most_items = 1024;
using Items = std::bitset<most_items>;

/// An integer for each work-item, stored only once where it is uniform.
class Lanes {
public:
    Lanes() = default;
    explicit Lanes(std::int64_t same) : same_(same) {}

    template <class Function>
    static Lanes of(std::size_t count, Function function) {
        if (count == 1)
            return Lanes(function(0));
        std::vector<std::int64_t> each(count);
        bool is_same = true;
        for (std::size_t item = 0; item < count; ++item) {
            each[item] = function(item);
            is_same = is_same && each[item] == each[0];
        }
        Lanes lanes(each[0]);
        if (!is_same)
            lanes.each_ = std::make_shared<const std::vector<std::int64_t>>(std::move(each));
        return lanes;
    }

    template <class Function>
    static Lanes zip(const Lanes& left, const Lanes& right, Function function) {
        return of(std::max(left.count(), right.count()),
                  [&](std::size_t item) { return function(left[item], right[item]); });
    }

    bool is_uniform() const { return each_ == nullptr; }
    std::size_t count() const { return each_ != nullptr ? each_->size() : 1; }
    std::int64_t operator[](std::size_t item) const { return each_ != nullptr ? (*each_)[item] : same_; }

private:
    std::int64_t same_ = 0;
    std::shared_ptr<const std::vector<std::int64_t>> each_;
};

/// The lattice, from the most to the least precise; `unset` is its bottom.
enum class Knowledge {
    exact,
    /// Data-dependent, so it could be anything: the number is what it would be if all data were 1.
    sample,
    unknown,
    /// Never assigned, so that a join takes the other value.
    unset,
};

enum class Memory { none, private_variable, local, buffer, table };

/// Guessed inputs: one bit for each of a kernel's arguments, and the last for the group's id and the number of groups.
using Guesses = std::uint64_t;
inline constexpr Guesses guessed_group = Guesses{1} << 63U;

struct Value {
    Knowledge knowledge = Knowledge::unknown;
    /// An integer, or a pointer's offset in bytes.
    Lanes number;
    /// Where the value is not exact, its value number: two work-items have different ones only if their values can
    /// differ.
    Lanes value_number;
    /// Where the value is not exact: the work-items for which `number` still is, as after `id < 4 && data`. May be
    /// null.
    std::shared_ptr<const Items> exact_part;
    /// The guessed inputs on which `number` depends.
    Guesses guesses = 0;

    /// What a pointer points into.
    Memory memory = Memory::none;
    const clang::VarDecl* object = nullptr;

    /// The known parts of a struct, array or vector, by their offset and size.
    using Members = std::map<std::pair<std::int64_t, std::int64_t>, Value>;
    std::shared_ptr<const Members> members;

    bool is_exact() const { return knowledge == Knowledge::exact; }
    Items exact_items() const { return is_exact() ? ~Items() : exact_part != nullptr ? *exact_part : Items(); }
    const Lanes& identity() const { return is_exact() ? number : value_number; }
};

Value exact(std::int64_t number, Guesses guesses = 0);
Value start_of(Memory memory, const clang::VarDecl& object);
/// A value that depends on these two in some unknown way. It points where `first` does.
Value unknown_from(const Value& first, const Value& second = {});
/// A float is never exact, but stays a sample if it comes from nothing but data and uniform values, as a bin does.
Value inexact_from(const Value& left, const Value& right = {});

/// `value` as an integer of `type`.
Value converted(const Value& value, clang::QualType type, const clang::ASTContext& ast);

/// Applies an operator, or else `function`, to integers. The result points where `left` does.
Value combined(clang::BinaryOperatorKind kind, const Value& left, const Value& right, bool is_signed = true);
Value combined(const Value& left, const Value& right, std::int64_t (*function)(std::int64_t, std::int64_t));

/// The join at a merge point: `first` for some work-items and `second` for others. One in both sets may have either.
Value joined(const Value& first, const Items& have_first, const Value& second, const Items& have_second,
             std::size_t count);

Value member_of(const Value& whole, std::int64_t offset, std::int64_t size);
Value with_member(const Value& whole, std::int64_t offset, std::int64_t size, const Value& member);

} // namespace clport::flow
