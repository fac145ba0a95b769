#include "output/terminal.hpp"

#include "output/verdict.hpp"

#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

bool is_unconfigured(const Check& check) {
    return grade_of(check) == Grade::unconfigured;
}

std::string counts_of(const Results& results, Stage stage) {
    static const std::vector<std::pair<Status, std::string>> wording{
        {Status::pass, "passed"},       {Status::fail, "failed"},           {Status::crash, "crashed"},
        {Status::timeout, "timed out"}, {Status::error, "not carried out"}, {Status::xfail, "failed as expected"},
        {Status::skip, "skipped"}};
    std::map<Status, std::size_t> counts;
    std::size_t unconfigured = 0;
    for (const Check& check : results.checks) {
        if (check.stage == stage)
            ++(is_unconfigured(check) ? unconfigured : counts[check.status]);
    }
    Strings parts;
    for (const auto& [status, word] : wording) {
        if (counts[status] > 0)
            parts.push_back(fmt::format("{} {}", counts[status], word));
    }
    if (unconfigured > 0)
        parts.push_back(fmt::format("{} in need of configuration", unconfigured));
    return join(parts, ", ");
}

/// Names the programs or cases whose checks in a stage were all skipped.
void print_never(const Results& results, Stage stage, std::string_view done, std::FILE* out) {
    constexpr std::size_t most = 10;
    std::map<std::string, std::string> reasons;
    std::set<std::string> checked;
    for (const Check& check : results.checks) {
        if (check.stage == stage && check.status == Status::skip)
            reasons[check.group] = check.reason;
        else if (check.stage == stage)
            checked.insert(check.group);
    }
    std::erase_if(reasons, [&](const auto& entry) { return checked.contains(entry.first); });
    std::size_t printed = 0;
    for (const auto& [group, reason] : reasons) {
        if (printed++ < most)
            fmt::print(out, "never {}: {} ({})\n", done, one_line(group), one_line(reason));
    }
    if (printed > most)
        fmt::print(out, "never {}: {} more\n", done, printed - most);
}

void print_unpaired(const Results& results, std::FILE* out) {
    if (const Strings names = unpaired_structs(results); !names.empty())
        fmt::print(out, "unpaired, so never compared with a host's struct: {}\n", one_line(some_of(names)));
}

/// Says on which ABIs and targets a struct was not compared, and what was assumed of the host's files.
void print_layout_gaps(const Results& results, std::FILE* out) {
    std::map<std::string, Strings> gaps;
    for (const Check& check : results.checks) {
        for (const LayoutReport& layout : check.layouts) {
            if (layout.sides.empty())
                add_once(gaps[layout.name + " is " + layout.reason], check.on);
            else if (!layout.reason.empty())
                gaps.try_emplace(layout.name + " is " + layout.reason);
            for (const std::string& remark : layout.remarks)
                gaps.try_emplace(remark);
        }
    }
    for (const auto& [gap, on] : gaps)
        fmt::print(out, "{}\n", one_line(on.empty() ? gap : fmt::format("{} (on {})", gap, in_prose(on))));
}

std::string verdict_of(const Results& results) {
    std::map<Severity, std::size_t> faults;
    std::size_t baselined = 0;
    for (const Fault& fault : distinct_faults(results)) {
        const auto counts = [](const Check* check) {
            return check->status != Status::xfail && !is_unconfigured(*check);
        };
        if (std::ranges::any_of(fault.checks, counts))
            ++(fault.finding->baselined ? baselined : faults[fault.finding->severity]);
    }
    std::set<std::string> unconfigured;
    for (const Check& check : results.checks) {
        if (is_unconfigured(check))
            unconfigured.insert(check.group);
    }

    Strings parts;
    for (const auto& [severity, count] : faults)
        parts.push_back(counted(count, severity == Severity::advice ? "suggestion" : name_of(severity)));
    if (baselined > 0)
        parts.push_back(counted(baselined, "finding") + " in the baseline");
    if (!unconfigured.empty())
        parts.push_back(counted(unconfigured.size(), "program") + " in need of configuration (try 'clport init')");
    const std::string details = parts.empty() ? "" : ": " + join(parts, ", ");
    switch (exit_status(results)) {
    case 0:
        return "Passed" + details;
    case 1:
        return "Failed" + details;
    default:
        return results.absent_devices.empty() ? "Nothing was checked"
                                              : "Incomplete: " + join(results.absent_devices, "; ");
    }
}

} // namespace

void print_summary(const Results& results, std::FILE* out) {
    const bool lacks_device = !results.absent_devices.empty();
    for (const DriverProblem& problem : results.driver_problems) {
        // A platform without devices is usual, and matters only when one is missed.
        if (lacks_device || !problem.cause.ends_with("has no device"))
            fmt::print(out, "driver {}: {}\n", one_line(problem.driver), one_line(problem.cause));
    }
    for (const Stage stage : {Stage::lint, Stage::layout, Stage::build, Stage::run}) {
        if (const std::string counts = counts_of(results, stage); !counts.empty())
            fmt::print(out, "{:<7} {}\n", name_of(stage) + ":", counts);
    }
    print_never(results, Stage::lint, "linted", out);
    print_never(results, Stage::build, "built", out);
    print_never(results, Stage::run, "run", out);
    print_unpaired(results, out);
    print_layout_gaps(results, out);
    if (lacks_device && exit_status(results) == 1)
        fmt::print(out, "incomplete: {}\n", one_line(join(results.absent_devices, "; ")));
    fmt::print(out, "{}\n", one_line(verdict_of(results)));
}

} // namespace clport
