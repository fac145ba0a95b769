#pragma once

#include "values/numbers.hpp"

namespace clport {

/// Whole elements of `lanes` numbers each, ordered by their lanes in turn, with NaN last. It holds a copy of them.
Numbers sorted(const Numbers& numbers, std::size_t lanes);

using LaneMatch = std::function<bool(std::size_t lane, Number got, Number expected)>;

/// As `sorted`, for comparison with the sorted `got`. Rounding can order elements whose first lanes are nearly equal in
/// either way, so among those each moves to the place of one that it matches.
Numbers sorted_like(const Numbers& expected, const Numbers& got, std::size_t lanes, const LaneMatch& matches);

} // namespace clport
