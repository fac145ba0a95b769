#include "model/results/finding.hpp"

#include "model/json.hpp"

#include <algorithm>

/// As CLPORT_DEFINE_JSON, with the keys of the member `place` among the object's own.
#define DEFINE_PLACED_JSON(Type, ...)                                                                                  \
    void to_json(Json& json, const Type& value) {                                                                      \
        to_json(json, value.place);                                                                                    \
        CLPORT_FOR_MEMBERS(CLPORT_WRITE_MEMBER, __VA_ARGS__)                                                           \
    }                                                                                                                  \
    void from_json(const Json& json, Type& value) { /* NOLINT(bugprone-macro-parentheses) */                           \
        from_json(json, value.place);                                                                                  \
        CLPORT_FOR_MEMBERS(CLPORT_READ_MEMBER, __VA_ARGS__)                                                            \
    }

namespace clport {

CLPORT_DEFINE_JSON_ENUM(Severity, "error", "warning", "advice")
CLPORT_DEFINE_JSON_ENUM(Freedom, "none", "order", "group-size", "sub-group-size", "accuracy", "denormals",
                        "contraction", "overflow")
CLPORT_DEFINE_JSON(Place, file, line, column)
DEFINE_PLACED_JSON(Note, message)
DEFINE_PLACED_JSON(Edit, length, text)
DEFINE_PLACED_JSON(RaceSide, actor, act)
CLPORT_DEFINE_JSON(Hazard, freedom, right, wrong)

bool has_error(const std::vector<Finding>& findings) {
    return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

void for_each_place(Finding& finding, const std::function<void(Place&)>& visit) {
    visit(finding.place);
    for (Note& note : finding.notes)
        visit(note.place);
    for (Edit& edit : finding.fix)
        visit(edit.place);
    for (RaceSide& side : finding.race)
        visit(side.place);
    for (Finding& further : finding.further)
        for_each_place(further, visit);
}

#define FINDING_MEMBERS rule, severity, message, hint, length, notes, fix, fingerprint, baselined

void to_json(Json& json, const Finding& value) {
    to_json(json, value.place);
    CLPORT_FOR_MEMBERS(CLPORT_WRITE_MEMBER, FINDING_MEMBERS)
    if (!value.race.empty())
        json["race"] = value.race;
    if (value.hazard)
        json["hazard"] = *value.hazard;
    if (!value.further.empty())
        json["further"] = value.further;
    if (!value.trait.empty())
        json["trait"] = value.trait;
}

void from_json(const Json& json, Finding& value) {
    from_json(json, value.place);
    CLPORT_FOR_MEMBERS(CLPORT_READ_MEMBER, FINDING_MEMBERS, race, hazard, further, trait)
}

} // namespace clport
