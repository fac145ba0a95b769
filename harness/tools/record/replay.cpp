#include "tools/record/replay.hpp"

#include "engine/checking.hpp"

namespace clport {
namespace {

/// A race may well end the same way a few times.
constexpr std::size_t rounds = 5;

Miss miss_of(const Check& check) {
    Miss miss{.cause = check.reason};
    for (const Finding& finding : check.findings) {
        if (finding.severity != Severity::error)
            continue;
        miss = {finding.rule == "wrong-result", finding.message};
        if (!miss.gave_other_values)
            break;
    }
    return miss;
}

} // namespace

std::map<std::string, Miss> replay_cases(const fs::path& folder, const Strings& files, const Device& device) {
    // A case is run and judged once for each transfer. Alone on the machine, its work-groups can meet.
    Settings settings{
        .stages = {Stage::run}, .device_selectors = {device.id}, .transfers = Strings(rounds, "copy"), .jobs = 1};
    for (const std::string& file : files)
        settings.paths.push_back(folder / file);
    Session session;
    Request request(session, settings);
    const Results results = check_plan(make_plan(request), request).results;
    std::map<std::string, Miss> misses;
    for (const Check& check : results.checks) {
        const std::string file = relative_name(normal_path(check.subject, normal_path(results.root)), folder);
        if (check.status != Status::pass && contains(files, file))
            misses[file] = miss_of(check);
    }
    return misses;
}

} // namespace clport
