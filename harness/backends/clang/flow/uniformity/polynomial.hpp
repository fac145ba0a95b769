#pragma once

// Integers as polynomials over symbols, so that ids can cancel.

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
        /// A uniform count of groups, or of a strided loop's iterations. Its coefficient hints at the group's size.
        stride,
        /// Any other uniform value.
        uniform,
        /// From 0 up to its extent.
        id,
        /// Any other value that may vary.
        varying,
    };

    Kind kind;
    std::size_t index = 0;
    /// Where the value arises.
    const void* place = nullptr;
    const void* variable = nullptr;

    bool varies() const { return kind >= Kind::id; }
    auto operator<=>(const Symbol&) const = default;
};

class Polynomial {
public:
    /// Sorted; empty for the constant term.
    using Product = std::vector<Symbol>;

    Polynomial() = default;
    explicit Polynomial(std::int64_t constant) { add({}, constant); }
    explicit Polynomial(const Symbol& symbol) { add({symbol}, 1); }
    Polynomial(const Product& product, std::int64_t factor) { add(product, factor); }

    Polynomial operator+(const Polynomial& other) const;
    Polynomial operator-(const Polynomial& other) const { return *this + other * Polynomial(-1); }
    Polynomial operator*(const Polynomial& other) const;
    bool operator==(const Polynomial&) const = default;

    /// No coefficient is 0.
    const std::map<Product, std::int64_t>& terms() const { return terms_; }
    std::optional<std::int64_t> constant() const;
    bool has(Symbol::Kind kind) const;
    bool varies() const { return has(Symbol::Kind::id) || has(Symbol::Kind::varying); }
    /// Whether it is small enough to go on with: quick to multiply, and far from overflowing.
    bool is_small() const;

    /// The uniform terms, without the constant.
    Polynomial uniform_part() const;
    /// The greatest product of a number and extents that divides every term; 0 if there is no term.
    Polynomial unit() const;
    /// The terms that a single term divides, divided by it.
    Polynomial multiples_of(const Polynomial& divisor) const;
    /// With `value(index)` in the place of each symbol of that kind.
    Polynomial with(Symbol::Kind kind, llvm::function_ref<Polynomial(std::size_t)> value) const;

private:
    void add(const Product& product, std::int64_t factor);

    std::map<Product, std::int64_t> terms_;
};

} // namespace clport::flow
