#pragma once

#include "model/json_fwd.hpp"
#include "support/error.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clport {

enum class Severity { error, warning, advice };

struct Note {
    Place place;
    std::string message;
};

/// Replaces `length` bytes at `place`, all on one line.
struct Edit {
    Place place;
    int length = 0;
    std::string text;

    bool operator==(const Edit&) const = default;
};

/// One of the two accesses of a race.
struct RaceSide {
    Place place;
    /// Such as "work-item 3".
    std::string actor;
    /// Such as "reads tile[2]"; empty if it is not known.
    std::string act;
};

/// What the specification leaves to a device. Those from `accuracy` on are arithmetic.
enum class Freedom { none, order, group_size, sub_group_size, accuracy, denormals, contraction, overflow };

/// The freedom that a fault depends on. Each condition completes "where".
struct Hazard {
    Freedom freedom = Freedom::none;
    /// Empty unless the results were right there.
    std::string right;
    std::string wrong;
};

/// One fault at one place. Files are absolute until the engine makes them relative for the results.
struct Finding {
    std::string rule;
    Severity severity = Severity::error;
    Place place;
    /// Names no target or device, so that one fault reads the same on all of them.
    std::string message;
    /// What to write instead, shown under the place.
    std::string hint;
    /// Bytes to underline.
    int length = 0;
    std::vector<Note> notes;
    /// The one evident answer, if there is one. `clport fix` applies it when no other finding at the place lacks it.
    std::vector<Edit> fix;
    /// Two, or none where the finding is no race or knows only one side.
    std::vector<RaceSide> race;
    std::optional<Hazard> hazard;
    /// Faults that it stands for, and that are shown only once it is silenced, so that accepting one accepts no other.
    std::vector<Finding> further;
    /// Tells the faults of `further` apart where they share a line.
    std::string trait;
    /// Set by the engine; it survives moved lines.
    std::string fingerprint;
    /// The baseline holds it, so it fails nothing.
    bool baselined = false;
};

bool has_error(const std::vector<Finding>& findings);
/// Its own, and those of its notes, its fix, its race and its further findings.
void for_each_place(Finding& finding, const std::function<void(Place&)>& visit);

CLPORT_DECLARE_JSON_ENUM(Severity);
CLPORT_DECLARE_JSON_ENUM(Freedom);
CLPORT_DECLARE_JSON(Place);
CLPORT_DECLARE_JSON(Note);
CLPORT_DECLARE_JSON(Edit);
CLPORT_DECLARE_JSON(RaceSide);
CLPORT_DECLARE_JSON(Hazard);
CLPORT_DECLARE_JSON(Finding);

} // namespace clport
