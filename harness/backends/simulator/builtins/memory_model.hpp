#pragma once

// The language's constants for fences, orders and scopes, as Clang's header defines them.

#include "backends/simulator/machine/races.hpp"

namespace clport::simulator {

enum MemoryOrder : std::uint8_t { relaxed = 0, acquire = 2, release = 3, acquire_release = 4, sequential = 5 };
enum MemoryScope : std::uint8_t { work_group_scope = 1, device_scope = 2, all_devices_scope = 3 };

inline bool acquires(Bits order) {
    return order != relaxed && order != release;
}

inline bool releases(Bits order) {
    return order >= release;
}

/// A sub-group's scope counts as its work-group's.
inline Reach reach_of(Bits scope) {
    return scope == device_scope || scope == all_devices_scope ? Reach::device : Reach::work_group;
}

/// The set of spaces that CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE name.
inline unsigned fenced_spaces(Bits flags) {
    return (flags & 1) << 1 | (flags & 2) >> 1 | (flags & 4);
}

} // namespace clport::simulator
