#include "backends/clang/flow/uniformity/polynomial.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace clport::flow {

using Unsigned = std::uint64_t;

void Polynomial::add(const Product& product, std::int64_t factor) {
    std::int64_t& sum = terms_[product];
    sum = static_cast<std::int64_t>(Unsigned(sum) + Unsigned(factor));
    if (sum == 0)
        terms_.erase(product);
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
    Polynomial sum = *this;
    for (const auto& [product, factor] : other.terms_)
        sum.add(product, factor);
    return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
    Polynomial result;
    for (const auto& [left, left_factor] : terms_) {
        for (const auto& [right, right_factor] : other.terms_) {
            Product product;
            std::ranges::merge(left, right, std::back_inserter(product));
            result.add(product, static_cast<std::int64_t>(Unsigned(left_factor) * Unsigned(right_factor)));
        }
    }
    return result;
}

std::optional<std::int64_t> Polynomial::constant() const {
    if (terms_.empty())
        return 0;
    return terms_.size() == 1 && terms_.begin()->first.empty() ? std::optional(terms_.begin()->second) : std::nullopt;
}

bool Polynomial::has(Symbol::Kind kind) const {
    return std::ranges::any_of(
        terms_, [&](const auto& term) { return std::ranges::count(term.first, kind, &Symbol::kind) > 0; });
}

bool Polynomial::is_small() const {
    constexpr std::size_t most_terms = 16;
    constexpr std::size_t most_symbols = 5;
    constexpr std::int64_t largest = 1 << 24;
    return terms_.size() <= most_terms && std::ranges::all_of(terms_, [&](const auto& term) {
               return term.first.size() <= most_symbols && term.second >= -largest && term.second <= largest;
           });
}

Polynomial Polynomial::uniform_part() const {
    Polynomial part = *this;
    std::erase_if(part.terms_, [](const auto& term) {
        return term.first.empty() || std::ranges::any_of(term.first, &Symbol::varies);
    });
    return part;
}

Polynomial Polynomial::unit() const {
    Product extents = terms_.empty() ? Product() : terms_.begin()->first;
    std::erase_if(extents, [](const Symbol& symbol) { return symbol.kind != Symbol::Kind::extent; });
    std::int64_t number = 0;
    for (const auto& [product, factor] : terms_) {
        Product common;
        std::ranges::set_intersection(extents, product, std::back_inserter(common));
        extents = std::move(common);
        number = std::gcd(number, factor);
    }
    return {extents, number};
}

Polynomial Polynomial::multiples_of(const Polynomial& divisor) const {
    Polynomial quotient;
    if (divisor.terms_.size() != 1)
        return quotient;
    const auto& [symbols, number] = *divisor.terms_.begin();
    for (const auto& [product, factor] : terms_) {
        Product rest;
        std::ranges::set_difference(product, symbols, std::back_inserter(rest));
        if (factor % number == 0 && rest.size() + symbols.size() == product.size())
            quotient.add(rest, factor / number);
    }
    return quotient;
}

Polynomial Polynomial::with(Symbol::Kind kind, llvm::function_ref<Polynomial(std::size_t)> value) const {
    Polynomial sum;
    for (const auto& [product, factor] : terms_) {
        Polynomial term(factor);
        for (const Symbol& symbol : product)
            term = term * (symbol.kind == kind ? value(symbol.index) : Polynomial(symbol));
        sum = sum + term;
    }
    return sum;
}

} // namespace clport::flow
