#pragma once

// Integers as polynomials in what is not known when compiling, so that ids can cancel.

#include <llvm/ADT/STLFunctionalExtras.h>

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace clport::flow {

struct Symbol {
    enum class Kind {
        /// The number of values of the id with the same index.
        extent,
        /// Counts groups, or the rounds in which ids stride over an array. Its factor hints at the group's size.
        stride,
        /// Any other value that all work-items have in common.
        shared,
        /// From 0 up to its extent.
        id,
        /// Any other value that may differ.
        own,
    };

    Kind kind;
    std::size_t index = 0;
    /// Where the value arises.
    const void* place = nullptr;
    const void* variable = nullptr;

    bool varies() const { return kind >= Kind::id; }
    auto operator<=>(const Symbol&) const = default;
};

class Formula {
public:
    /// Sorted; empty for the constant term.
    using Product = std::vector<Symbol>;

    Formula() = default;
    explicit Formula(std::int64_t constant) { add({}, constant); }
    explicit Formula(const Symbol& symbol) { add({symbol}, 1); }
    Formula(const Product& product, std::int64_t factor) { add(product, factor); }

    Formula operator+(const Formula& other) const;
    Formula operator-(const Formula& other) const { return *this + other * Formula(-1); }
    Formula operator*(const Formula& other) const;
    bool operator==(const Formula&) const = default;

    /// No factor is 0.
    const std::map<Product, std::int64_t>& terms() const { return terms_; }
    std::optional<std::int64_t> constant() const;
    bool has(Symbol::Kind kind) const;
    bool varies() const { return has(Symbol::Kind::id) || has(Symbol::Kind::own); }
    /// Whether it is small enough to go on with: quick to multiply, and far from overflowing.
    bool is_small() const;

    /// The terms that are neither constant nor vary.
    Formula shared_part() const;
    /// The greatest product of a number and extents that divides every term; 0 if there is no term.
    Formula unit() const;
    /// The terms that a single term divides, divided by it.
    Formula multiples_of(const Formula& divisor) const;
    /// With `value(index)` in the place of each symbol of that kind.
    Formula with(Symbol::Kind kind, llvm::function_ref<Formula(std::size_t)> value) const;

private:
    void add(const Product& product, std::int64_t factor);

    std::map<Product, std::int64_t> terms_;
};

} // namespace clport::flow
