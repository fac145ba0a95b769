#include "backends/clang/flow/memory/linear.hpp"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace clport::flow {
namespace {

/// Larger numbers count as unknown, so that no product or sum overflows and none depends on wrapping.
constexpr std::int64_t largest = std::int64_t{1} << 28;
constexpr std::size_t most_terms = 16;

bool is_large(std::int64_t value) {
    return value > largest || value < -largest;
}

} // namespace

Linear::Linear(std::int64_t constant) {
    if (is_large(constant))
        terms_.emplace_back();
    else
        constant_ = constant;
}

Linear Linear::operator+(const Linear& other) const {
    Linear sum = *this;
    sum.constant_ += other.constant_;
    for (const Term& term : other.terms_) {
        auto* same = llvm::find_if(sum.terms_, [&](const Term& own) { return own.source == term.source; });
        if (same == sum.terms_.end())
            sum.terms_.push_back(term);
        else if (term.source == nullptr)
            same->factor = std::gcd(same->factor, term.factor);
        else
            *same = {term.source, same->factor + term.factor, same->counts_up && term.counts_up,
                     std::min(same->count, term.count), same->has_zero && term.has_zero};
    }
    llvm::erase_if(sum.terms_, [](const Term& term) { return term.factor == 0; });
    return sum.terms_.size() > most_terms ? unknown() : sum * 1;
}

Linear Linear::operator*(std::int64_t factor) const {
    if (factor == 0 || is_large(factor))
        return factor == 0 ? Linear() : unknown();
    Linear product = *this;
    bool overflows = is_large(product.constant_ *= factor);
    for (Term& term : product.terms_)
        overflows |= is_large(term.factor *= factor) || is_large(term.count);
    return overflows ? unknown() : product;
}

Linear Linear::operator*(const Linear& other) const {
    if (terms_.empty())
        return other * constant_;
    return other.terms_.empty() ? *this * other.constant_ : unknown() * (common_factor() * other.common_factor());
}

Linear Linear::without_bounds(bool may_skip_values) const {
    Linear loose = *this;
    for (Term& term : loose.terms_) {
        term.count = 0;
        term.has_zero = false;
        term.counts_up = term.counts_up && !may_skip_values;
    }
    return loose;
}

std::optional<std::int64_t> Linear::constant() const {
    return terms_.empty() ? std::optional(constant_) : std::nullopt;
}

std::optional<std::pair<std::int64_t, std::int64_t>> Linear::range() const {
    std::pair extremes(constant_, constant_);
    for (const Term& term : terms_) {
        if (term.count == 0)
            return std::nullopt;
        (term.factor < 0 ? extremes.first : extremes.second) += term.factor * (term.count - 1);
    }
    return extremes;
}

std::optional<std::pair<std::int64_t, std::int64_t>> Linear::certain_range() const {
    Linear certain = *this;
    llvm::erase_if(certain.terms_, [](const Term& term) { return term.count == 0 && term.has_zero; });
    return certain.range();
}

bool Linear::misses_multiple_of(std::int64_t divisor) const {
    // An unknown term can supply any multiple of its coefficient.
    for (const Term& term : terms_)
        divisor = term.counts_up ? divisor : std::gcd(divisor, term.factor);
    return common_factor() % divisor != 0;
}

bool Linear::may_overlap(std::int64_t size, const Linear& other, std::int64_t other_size) const {
    const auto lies_below = [](const Linear& low, std::int64_t bytes, const Linear& high) {
        const auto rises = [](const Term& term) { return term.source != nullptr && term.factor > 0; };
        const auto least = llvm::all_of(high.terms_, rises) ? std::optional(high.constant_) : std::nullopt;
        return least && low.range() && low.range()->second + bytes <= *least;
    };
    if (lies_below(*this, size, other) || lies_below(other, other_size, *this))
        return false;
    std::int64_t period = 0;
    for (const Linear* each : {this, &other}) {
        for (const Term& term : each->terms_)
            period = std::gcd(period, term.factor);
    }
    const std::int64_t distance = period != 0 ? ((other.constant_ - constant_) % period + period) % period : 0;
    return distance < size || distance + other_size > period;
}

bool Linear::has_unknown_term() const {
    return llvm::any_of(terms_, [](const Term& term) { return term.source == nullptr; });
}

std::int64_t Linear::common_factor() const {
    std::int64_t factor = constant_;
    for (const Term& term : terms_)
        factor = std::gcd(factor, term.factor);
    return factor;
}

} // namespace clport::flow
