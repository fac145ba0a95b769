#include "model/results.hpp"

#include "model/exit_status.hpp"
#include "model/json.hpp"

#include <tuple>

namespace clport {

int exit_status(const Results& results) {
    if (std::ranges::any_of(results.checks, is_failure, &Check::status))
        return exit_failed;
    const auto skipped = [](const Check& check) { return check.status == Status::skip; };
    return !results.absent_devices.empty() || std::ranges::all_of(results.checks, skipped) ? exit_skipped : exit_passed;
}

std::string repeat_command(const Results& results, const Check& check) {
    if (!check.command.empty())
        return check.command;
    std::string text;
    for (const std::string& word : results.command)
        text += shell_quote(word) + " ";
    return text + "--only " + shell_quote(check.id);
}

std::optional<std::string> source_line(const Results& results, const std::string& file, int line) {
    const auto excerpt = results.sources.find(file);
    if (excerpt == results.sources.end())
        return std::nullopt;
    const auto text = excerpt->second.find(std::to_string(line));
    return text == excerpt->second.end() ? std::nullopt : std::optional(text->second);
}

std::vector<Fault> distinct_faults(const Results& results) {
    using Key = std::tuple<std::string_view, int, int, std::string_view, std::string_view>;
    std::map<Key, Fault> by_key;
    for (const Check& check : results.checks) {
        for (const Finding& finding : check.findings) {
            const auto& [file, line, column] = finding.place;
            Fault& fault = by_key[{file, line, column, finding.rule, finding.message}];
            if (fault.checks.empty())
                fault.finding = &finding;
            if (fault.checks.empty() || fault.checks.back() != &check)
                fault.checks.push_back(&check);
        }
    }
    std::vector<Fault> faults;
    faults.reserve(by_key.size());
    for (auto& [key, fault] : by_key)
        faults.push_back(std::move(fault));
    return faults;
}

Strings affected(const Fault& fault) {
    Strings names;
    for (const Check* check : fault.checks)
        add_once(names, check->on);
    return names;
}

CLPORT_DEFINE_JSON(RuleText, summary, help, severity, stages, needs_oclgrind)
CLPORT_DEFINE_JSON(Shard, index, count, plan)
CLPORT_DEFINE_JSON(Results, format, version, root, command, fail_on, shard, merged_shards, devices, driver_problems,
                   absent_devices, targets, checks, rules, sources)

} // namespace clport
