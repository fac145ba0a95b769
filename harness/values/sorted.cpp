#include "values/sorted.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clport {
namespace {

constexpr std::ptrdiff_t farthest_partner = 4096;

/// Nothing unless `Item` holds each of the numbers exactly.
template <class Item>
std::optional<std::vector<Item>> copy_as(const Numbers& numbers) {
    std::vector<Item> all;
    all.reserve(numbers.size);
    std::vector<Number> chunk;
    while (all.size() < numbers.size) {
        chunk.resize(std::min<std::uint64_t>(numbers.size - all.size(), 16384));
        numbers.read(all.size(), chunk);
        for (const Number number : chunk) {
            all.push_back(static_cast<Item>(number));
            if (all.back() != number && !std::isnan(number))
                return std::nullopt;
        }
    }
    return all;
}

template <class Item>
void sort_elements(std::vector<Item>& all, std::size_t lanes) {
    const auto is_less = [](Item a, Item b) { return std::isnan(b) ? !std::isnan(a) : a < b; };
    if (lanes == 1) {
        std::ranges::sort(all, is_less);
        return;
    }
    const auto element = [&](std::size_t index) { return std::span(all).subspan(index * lanes, lanes); };
    std::vector<std::size_t> order(all.size() / lanes);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
        return std::ranges::lexicographical_compare(element(a), element(b), is_less);
    });
    std::vector<Item> ordered;
    ordered.reserve(all.size());
    for (const std::size_t index : order)
        ordered.insert(ordered.end(), element(index).begin(), element(index).end());
    all = std::move(ordered);
}

template <class Item>
std::optional<Numbers> sorted_as(const Numbers& numbers, std::size_t lanes) {
    auto all = copy_as<Item>(numbers);
    if (!all)
        return std::nullopt;
    sort_elements(*all, lanes);
    return Numbers{numbers.size, [all = std::move(*all)](std::uint64_t first, std::span<Number> into) {
                       std::ranges::copy(std::span(all).subspan(first, into.size()), into.begin());
                   }};
}

/// For each element of `got`, the index of its partner in `expected`. Both are sorted.
std::vector<std::uint64_t> partners(const Numbers& got, const Numbers& expected, std::size_t lanes,
                                    const LaneMatch& matches) {
    std::vector<std::uint64_t> order(got.size / lanes);
    std::iota(order.begin(), order.end(), 0);
    std::vector<Number> own(lanes);
    std::vector<Number> candidate(lanes);
    const auto is_partner = [&](std::uint64_t index) {
        expected.read(index * lanes, candidate);
        std::size_t lane = 0;
        while (lane < lanes && matches(lane, own[lane], candidate[lane]))
            ++lane;
        return lane == lanes;
    };
    for (auto place = order.begin(); place != order.end(); ++place) {
        got.read(static_cast<std::uint64_t>(place - order.begin()) * lanes, own);
        const auto end = place + std::min(order.end() - place, farthest_partner);
        const auto partner = std::find_if(place, end, is_partner);
        // The comparison fails then, and searching on would be slow where many elements are wrong.
        if (partner == end)
            break;
        std::rotate(place, partner, partner + 1);
    }
    return order;
}

} // namespace

Numbers sorted(const Numbers& numbers, std::size_t lanes) {
    // The narrowest type that loses nothing, since a Number takes four times a float's memory.
    if (auto narrow = sorted_as<float>(numbers, lanes))
        return std::move(*narrow);
    if (auto wider = sorted_as<double>(numbers, lanes))
        return std::move(*wider);
    return sorted_as<Number>(numbers, lanes).value();
}

Numbers sorted_like(const Numbers& expected, const Numbers& got, std::size_t lanes, const LaneMatch& matches) {
    Numbers all = sorted(expected, lanes);
    if (lanes == 1)
        return all;
    std::vector<std::uint64_t> order = partners(got, all, lanes, matches);
    return {expected.size,
            [all = std::move(all), order = std::move(order), lanes](std::uint64_t position, std::span<Number> into) {
                for (Number& number : into) {
                    all.read(order[position / lanes] * lanes + position % lanes, {&number, 1});
                    ++position;
                }
            }};
}

} // namespace clport
