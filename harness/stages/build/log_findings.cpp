#include "stages/build/driver_program.hpp"

#include "formats/logs/driver_log.hpp"

namespace clport {
namespace {

Finding finding_of(const DriverProgram& program, const LogEntry& entry, const std::string& rule) {
    Finding finding{.rule = entry.is_error ? rule : "driver-warning",
                    .severity = entry.is_error ? Severity::error : Severity::warning,
                    .place = user_place(program, entry.place),
                    .message = entry.message};
    const Place use = finding.place;
    for (const Place& spelling : entry.spellings) {
        if (const Place definition = user_place(program, spelling); !definition.file.empty())
            finding.place = definition;
    }
    if (!use.file.empty() && (finding.place.line != use.line || finding.place.file != use.file))
        finding.notes.push_back({use, "used here"});
    for (const Note& note : entry.notes) {
        if (const Place place = user_place(program, note.place); !place.file.empty())
            finding.notes.push_back({place, note.message});
    }
    return finding;
}

} // namespace

std::vector<Finding> findings_in_log(const DriverProgram& program, std::string_view log, const std::string& rule) {
    std::vector<Finding> findings;
    for (const LogEntry& entry : parse_driver_log(log)) {
        Finding finding = finding_of(program, entry, rule);
        if (finding.place.file.empty() || is_declined_hint(entry))
            continue;
        const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
            return other.place == finding.place && other.message == finding.message;
        });
        if (same == findings.end())
            findings.push_back(std::move(finding));
        else if (!finding.notes.empty() && !entry.spellings.empty())
            same->notes.push_back(finding.notes.front());
    }
    return findings;
}

} // namespace clport
