#pragma once

// From what a case says of some values to the values themselves. Every mistake is an InputError at its place.

#include "values/expression.hpp"
#include "values/numbers.hpp"

namespace clport {

/// Contents that are read as elements of one type.
class TypedContents {
public:
    /// `contents` must outlive it.
    TypedContents(const Contents& contents, ValueType type, const Scope& scope, std::uint64_t seed = 0);

    /// In bytes; nothing for contents that fill any size.
    std::optional<std::uint64_t> size() const { return size_; }

    /// The lanes of `count` elements, not yet rounded to their types.
    Numbers numbers(std::uint64_t count) const;
    /// Fills `into`, whose size is size() if there is one.
    void write(Bytes into) const;

private:
    void read_bounds(const Scope& scope);
    std::uint64_t size_of_lanes(std::uint64_t lanes) const;

    const Contents* contents_;
    ValueType type_;
    std::uint64_t seed_;
    /// The values, the one element to fill with, or the two numbers of a range or of random bounds.
    std::vector<Number> stated_;
    std::optional<std::uint64_t> size_;
};

} // namespace clport
