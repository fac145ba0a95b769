#pragma once

#include "support/bytes.hpp"
#include "values/value_type.hpp"

namespace clport {

/// What an output holds before a launch: two bytes over and over, which are NaN as half, float and double. A right
/// result can equal one poison by chance, but not both.
enum class Poison : std::uint16_t { first = 0x7FF5, second = 0xFFFA };

void fill_with_poison(Bytes bytes, Poison poison);

/// For each lane of the elements in `bytes`, whether it holds the poison. `start` is the offset of `bytes` in what was
/// filled. Empty if none does.
std::vector<bool> poisoned_lanes(ConstBytes bytes, std::uint64_t start, const ValueType& type, Poison poison);

} // namespace clport
