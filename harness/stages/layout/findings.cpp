#include "stages/layout/findings.hpp"

#include <fmt/format.h>

#include <map>

namespace clport {
namespace {

constexpr std::size_t max_hint_lines = 60;

Finding finding_at(const std::string& name, const Field& field, const std::string& fault) {
    return {.rule = "struct-layout",
            .place = field->place,
            .message = fmt::format("{}{}{} {}", name, field.path.empty() ? "" : ".", field.path, fault),
            .length = static_cast<int>(field->name.size())};
}

struct Obstacle {
    const char* cause;
    const char* remedy;
};

const std::map<TypeKind, Obstacle> obstacles{
    {TypeKind::pointer,
     {"an address means nothing on the other side", "pass the buffer as an argument, and keep an index here"}},
    {TypeKind::boolean, {"each device chooses the size of a bool", "use uchar, and cl_uchar on the host"}},
    {TypeKind::address_sized,
     {"its size follows each device's addresses", "use a fixed width, such as ulong and cl_ulong"}},
    {TypeKind::handle, {"only the driver knows what it holds", "pass it as an argument"}},
};

/// "at 12 on A and B, and at 8 on C", for the differences that are about the same fact as `first`.
std::string host_facts(const HostDifference& first, const std::vector<HostDifference>& differences) {
    Strings facts;
    std::map<std::string, Strings> abis;
    for (const HostDifference& difference : differences) {
        if (difference.device.path == first.device.path && difference.device_fact == first.device_fact) {
            add_once(facts, difference.other_fact);
            add_once(abis[difference.other_fact], difference.abi);
        }
    }
    for (std::string& fact : facts)
        fact += " on " + in_prose(abis[fact]);
    return join(facts, ", and ");
}

} // namespace

std::vector<Finding> unshareable_findings(const Layout& device) {
    std::vector<Finding> findings;
    walk_fields({&device}, [&](const Field& field) {
        const auto obstacle = obstacles.find(field->kind);
        if (obstacle != obstacles.end() && !field->is_opaque) {
            const std::string what = field->kind == TypeKind::pointer ? "a pointer" : "of type " + field->type;
            findings.push_back(
                finding_at(struct_name(device), field,
                           fmt::format("is {}, which host and device cannot share: {}", what, obstacle->second.cause)));
            findings.back().hint = obstacle->second.remedy;
        }
        return !field->is_opaque;
    });
    return findings;
}

Finding host_finding(const std::string& name, const std::vector<HostDifference>& differences) {
    Finding finding = finding_at(name, differences.front().device, "");
    Strings clauses;
    for (const HostDifference& difference : differences) {
        const std::string fault =
            fmt::format("{} in the kernel, but {}", difference.device_fact, host_facts(difference, differences));
        add_once(clauses, finding_at(name, difference.device, fault).message);
        const Field& other = difference.other;
        if (std::ranges::count(finding.notes, other->place, &Note::place) == 0) {
            const std::string declared =
                other.path.empty() ? struct_name(*other.layout) : fmt::format("{} as {}", other.path, other->type);
            finding.notes.push_back({other->place, fmt::format("the host declares {} here", declared)});
        }
    }
    finding.message = join(clauses, "; ");
    return finding;
}

std::vector<Finding> single_findings(const std::string& name, const std::vector<HostDifference>& differences) {
    Strings traits;
    std::map<std::string, std::vector<HostDifference>> by_trait;
    for (const HostDifference& difference : differences) {
        // The ABI is left out, so that choosing fewer ABIs changes no fingerprint.
        const std::string trait =
            fmt::format("{}: {}; {}, a {} of {}", difference.device.path, difference.device_fact, difference.other_fact,
                        name_of(difference.other->kind), difference.other->size);
        if (!by_trait.contains(trait))
            traits.push_back(trait);
        by_trait[trait].push_back(difference);
    }
    std::vector<Finding> findings;
    for (const std::string& trait : traits)
        findings.emplace_back(host_finding(name, by_trait[trait])).trait = trait;
    return findings;
}

Finding prediction_finding(const std::string& name, const Difference& difference) {
    Finding finding = finding_at(name, difference.device,
                                 fmt::format("{} as the device measures it, but {} as its target predicts",
                                             difference.device_fact, difference.other_fact));
    finding.hint = "keep attributes and the driver's own macros out of shared structs";
    return finding;
}

void add_suggestion(Finding& finding, const std::string& declarations) {
    finding.hint += finding.hint.empty() ? "" : "; ";
    if (lines(declarations).size() > max_hint_lines)
        finding.hint += "the results file and the HTML report hold declarations that agree everywhere";
    else
        finding.hint += fmt::format("these declarations agree everywhere:\n{}", trim(declarations));
}

} // namespace clport
