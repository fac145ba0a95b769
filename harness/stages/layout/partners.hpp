#pragma once

#include "stages/layout/fields.hpp"

namespace clport {

/// A member of the kernel's struct, and the host's member that stands for it.
struct Partners {
    Field device;
    std::optional<Field> host;
};

enum class ByPosition { no, yes };

/// Each named member of `device` but its padding. Its partner has the same name, give or take case, underscores and a
/// leading "m_". Those left over are matched by offset and size, or with `by_position` in order, if both have as many.
std::vector<Partners> partner_members(const Field& device, const Field& host, ByPosition by_position = ByPosition::no);

} // namespace clport
