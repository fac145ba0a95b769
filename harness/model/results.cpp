#include "model/results.hpp"

#include "model/exit_status.hpp"
#include "model/json.hpp"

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

CLPORT_DEFINE_JSON(RuleText, summary, help, severity, stages, needs_oclgrind)
CLPORT_DEFINE_JSON(Shard, index, count, plan)
CLPORT_DEFINE_JSON(Results, format, version, root, command, fail_on, shard, merged_shards, devices, driver_problems,
                   absent_devices, targets, checks, rules, sources)

} // namespace clport
