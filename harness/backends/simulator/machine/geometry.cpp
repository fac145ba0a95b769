#include "backends/simulator/machine/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clport::simulator {
namespace {

std::uint64_t parts_needed(std::uint64_t total, std::uint64_t part) {
    return (total + part - 1) / part;
}

} // namespace

Triple Geometry::group_counts() const {
    return {parts_needed(global[0], local[0]), parts_needed(global[1], local[1]), parts_needed(global[2], local[2])};
}

Triple Geometry::size_of_group(const Triple& group) const {
    Triple size;
    for (unsigned axis = 0; axis < 3; ++axis)
        size[axis] = std::min(local[axis], global[axis] - group[axis] * local[axis]);
    return size;
}

std::string Geometry::text_of(const Triple& id) const {
    return dimensions == 1 ? std::to_string(id[0])
                           : fmt::format("({})", fmt::join(id.begin(), id.begin() + dimensions, ", "));
}

Triple fitting_group(const Triple& global, std::uint64_t limit, bool starts_at_last) {
    Triple size;
    for (unsigned step = 0; step < 3; ++step) {
        const unsigned axis = starts_at_last ? 2 - step : step;
        size[axis] = std::min(global[axis], limit);
        while (global[axis] % size[axis] != 0)
            --size[axis];
        limit /= size[axis];
    }
    return size;
}

Bits answer_to(Query query, Bits dimension, const Geometry& geometry, const GroupShape& group, std::uint32_t index) {
    const bool exists = dimension < 3;
    const auto local_id = [&](Bits axis) -> Bits {
        const auto width = static_cast<std::uint32_t>(group.size[0]);
        const auto height = static_cast<std::uint32_t>(group.size[1]);
        return axis == 0 ? index % width : axis == 1 ? index / width % height : index / width / height;
    };
    const auto unshifted_id = [&](Bits axis) { return group.id[axis] * geometry.local[axis] + local_id(axis); };
    const std::uint32_t lanes = geometry.sub_group_size;
    switch (query) {
    case Query::work_dim:
        return geometry.dimensions;
    case Query::global_size:
        return exists ? geometry.global[dimension] : 1;
    case Query::global_id:
        return exists ? geometry.offset[dimension] + unshifted_id(dimension) : 0;
    case Query::global_offset:
        return exists ? geometry.offset[dimension] : 0;
    case Query::global_linear_id:
        return (unshifted_id(2) * geometry.global[1] + unshifted_id(1)) * geometry.global[0] + unshifted_id(0);
    case Query::local_id:
        return exists ? local_id(dimension) : 0;
    case Query::local_size:
        return exists ? group.size[dimension] : 1;
    case Query::enqueued_local_size:
        return exists ? geometry.local[dimension] : 1;
    case Query::num_groups:
        return exists ? geometry.group_counts()[dimension] : 1;
    case Query::group_id:
        return exists ? group.id[dimension] : 0;
    case Query::local_linear_id:
        return index;
    case Query::sub_group_size:
        return std::min<Bits>(lanes, volume(group.size) - Bits{index} / lanes * lanes);
    case Query::max_sub_group_size:
        return lanes;
    case Query::num_sub_groups:
        return parts_needed(volume(group.size), lanes);
    case Query::enqueued_num_sub_groups:
        return parts_needed(volume(geometry.local), lanes);
    case Query::sub_group_id:
        return index / lanes;
    case Query::sub_group_local_id:
        return index % lanes;
    }
    return 0;
}

} // namespace clport::simulator
