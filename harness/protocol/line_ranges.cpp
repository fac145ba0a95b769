#include "protocol/line_ranges.hpp"

#include <algorithm>

namespace clport {

LineRanges common_lines(const LineRanges& left, const LineRanges& right) {
    LineRanges common;
    for (std::size_t one = 0, other = 0; one + 1 < left.size() && other + 1 < right.size();) {
        const int first = std::max(left[one], right[other]);
        const int last = std::min(left[one + 1], right[other + 1]);
        if (first <= last)
            common.insert(common.end(), {first, last});
        (left[one + 1] < right[other + 1] ? one : other) += 2;
    }
    return common;
}

bool holds_line(const LineRanges& ranges, int line) {
    const auto next = std::ranges::lower_bound(ranges, line);
    return next != ranges.end() && (*next == line || (next - ranges.begin()) % 2 == 1);
}

} // namespace clport
