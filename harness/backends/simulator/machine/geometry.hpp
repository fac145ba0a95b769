#pragma once

#include "backends/simulator/code/program.hpp"

namespace clport::simulator {

using Triple = std::array<std::uint64_t, 3>;

inline std::uint64_t volume(const Triple& sizes) {
    return sizes[0] * sizes[1] * sizes[2];
}

inline Triple coordinates(std::uint64_t index, const Triple& sizes) {
    return {index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]};
}

/// The shape of one launch.
struct Geometry {
    unsigned dimensions = 1;
    Triple global{1, 1, 1};
    Triple local{1, 1, 1};
    Triple offset{};
    std::uint32_t sub_group_size = 1;

    Triple group_counts() const;
    /// The last group of a dimension may be smaller than `local`.
    Triple size_of_group(const Triple& group) const;
    /// Such as "5" or "(5, 2)".
    std::string text_of(const Triple& id) const;
};

/// The largest work-group of at most `limit` work-items that divides `global`, filled from its first dimension or else
/// from its last.
Triple fitting_group(const Triple& global, std::uint64_t limit, bool starts_at_last);

/// One work-group of a launch.
struct GroupShape {
    Triple id{};
    Triple size{1, 1, 1};
};

/// What the work-item with this linear id in its group is told.
Bits answer_to(Query query, Bits dimension, const Geometry& geometry, const GroupShape& group, std::uint32_t index);

} // namespace clport::simulator
