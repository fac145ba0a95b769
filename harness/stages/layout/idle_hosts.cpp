#include "stages/layout/idle_hosts.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr const char* rule = "unpaired-host";

/// The places at which the rule may speak of what a program names.
Strings named_places(const HostSide& host) {
    Strings places = host.files;
    for (const StructPair& pair : host.pairs)
        places.push_back(to_string(pair.place));
    return places;
}

std::string identity(const Program& program) {
    return join({program.name, program.sources.back(), program.variant}, "\n");
}

} // namespace

std::vector<Finding> idle_host_findings(const HostSide& host, const Pairings& pairings) {
    std::vector<Finding> findings;
    for (const std::string& file : pairings.idle_files) {
        findings.push_back({.rule = rule,
                            .severity = Severity::warning,
                            .place = {file},
                            .message = "this host file pairs with no struct that a kernel shares",
                            .hint = "give the two structs one name, or name both in a [[program.pair]]"});
    }
    for (const StructPair& pair : host.pairs) {
        const auto uses_it = [&](const Pairing& pairing) { return uses_pair(pairing.device.layout, pair); };
        if (std::ranges::none_of(pairings.all, uses_it)) {
            findings.push_back({.rule = rule,
                                .severity = Severity::warning,
                                .place = pair.place,
                                .message = fmt::format("no kernel shares a struct named {}", pair.device)});
        }
    }
    return findings;
}

void keep_truly_idle_hosts(std::vector<Check>& checks, const Plan& plan) {
    // By place, the programs that name it and have not been seen to do without it.
    std::map<std::string, std::set<std::string>> users;
    const auto add_user = [&](const Program& program) {
        for (const std::string& place : named_places(program.host))
            users[place].insert(identity(program));
    };
    for (const auto& [file, project] : plan.subjects.projects)
        std::ranges::for_each(project.programs, add_user);
    for (const Subject& subject : plan.subjects.all)
        add_user(subject.program);
    std::set<std::string> used;
    for (std::size_t index = 0; index < checks.size(); ++index) {
        const Program& program = *plan.jobs[index].program;
        for (const std::string& place : named_places(program.host)) {
            const auto is_about_it = [&](const Finding& finding) {
                return finding.rule == rule && to_string(finding.place) == place;
            };
            if (std::ranges::any_of(checks[index].findings, is_about_it))
                users[place].erase(identity(program));
            else if (!checks[index].layouts.empty())
                used.insert(place);
        }
    }
    for (Check& check : checks) {
        std::erase_if(check.findings, [&](const Finding& finding) {
            const std::string place = to_string(finding.place);
            return finding.rule == rule && (used.contains(place) || !users[place].empty());
        });
    }
}

} // namespace clport
