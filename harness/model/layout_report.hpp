#pragma once

#include "model/json_fwd.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace clport {

/// A member with no members of its own. The bytes that no field covers are padding.
struct FieldSpan {
    /// Such as "light.position".
    std::string path;
    std::string type;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// One struct as one host ABI, target or device lays it out.
struct LayoutSide {
    /// "host", "target" or "device".
    std::string kind;
    /// The ABIs, or the one target or device, with this layout.
    std::vector<std::string> on;
    std::uint64_t size = 0;
    std::uint64_t alignment = 0;
    std::vector<FieldSpan> fields;
    /// The path of the first field here that differs from the other side; empty if none does.
    std::string first_difference;
};

/// What the layout stage learned of one struct.
struct LayoutReport {
    std::string name;
    std::string host_name;
    /// "agrees", "differs", "unshareable", "unpaired" or "unchecked".
    std::string verdict;
    std::string reason;
    /// The check's own target or device first, then each distinct layout that it was compared with.
    std::vector<LayoutSide> sides;
    /// Declarations that agree everywhere.
    std::string suggestion;
};

CLPORT_DECLARE_JSON(FieldSpan);
CLPORT_DECLARE_JSON(LayoutSide);
CLPORT_DECLARE_JSON(LayoutReport);

} // namespace clport
