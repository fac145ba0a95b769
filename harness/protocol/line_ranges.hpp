#pragma once

#include <vector>

namespace clport {

/// The first and the last line of each of several stretches, in order. Flat, since an answer may hold thousands.
using LineRanges = std::vector<int>;

/// The lines that both hold.
LineRanges common_lines(const LineRanges& left, const LineRanges& right);

bool holds_line(const LineRanges& ranges, int line);

} // namespace clport
