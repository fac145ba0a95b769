#include "output/terminal/terminal.hpp"

#include "output/assumed.hpp"
#include "output/entries.hpp"
#include "output/gaps.hpp"
#include "output/omissions.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace clport {
namespace {

std::string counts_of(const Results& results, Stage stage) {
    std::map<Grade, std::size_t> counts;
    for (const Check& check : results.checks) {
        if (check.stage == stage)
            ++counts[check.status == Status::pass ? Grade::pass : grade_of(check)];
    }
    Strings parts;
    for (const Grade grade : {Grade::pass, Grade::fail, Grade::crash, Grade::timeout, Grade::error, Grade::xfail,
                              Grade::skip, Grade::unconfigured}) {
        if (counts.contains(grade))
            parts.push_back(fmt::format("{} {}", counts[grade], phrase_for(grade)));
    }
    return join(parts, ", ");
}

void print_never(const Results& results, Stage stage, std::string_view done, std::FILE* out) {
    constexpr std::size_t most = 10;
    std::size_t printed = 0;
    for (const auto& [group, reason] : always_skipped(results, stage, stage)) {
        if (printed++ < most)
            fmt::print(out, "never {}: {} ({})\n", done, one_line(group), one_line(reason));
    }
    if (printed > most)
        fmt::print(out, "never {}: {} more\n", done, printed - most);
}

void print_omissions(const std::vector<Omission>& omissions, Detail detail, std::FILE* out) {
    const std::size_t most_groups = detail == Detail::all ? SIZE_MAX : 5;
    const std::size_t most_names = detail == Detail::all ? SIZE_MAX : 6;
    std::map<Omission::Kind, std::size_t> groups;
    std::size_t unshown = 0;
    for (auto omission = omissions.begin(); omission != omissions.end(); ++omission) {
        if (++groups[omission->kind] > most_groups) {
            unshown += omission->names.size();
        } else {
            const std::string names = some_of(omission->names, most_names);
            const bool is_case = omission->kind == Omission::Kind::case_run;
            fmt::print(out, "{}\n",
                       one_line(fmt::format(fmt::runtime(is_case ? "{}: {} ({})" : "{}: {}: {}"), heading_of(*omission),
                                            names, omission->reason)));
            if (!omission->remedy.empty())
                fmt::print(out, "      to check it: {}\n", one_line(omission->remedy));
        }
        if (unshown > 0 && (omission + 1 == omissions.end() || omission[1].kind != omission->kind))
            fmt::print(out, "{}: {} more; --show-all shows them\n", heading_of({omission->kind}),
                       std::exchange(unshown, 0));
    }
}

void print_rule_counts(const std::vector<Entry>& entries, std::FILE* out) {
    std::map<std::string, std::size_t> counts;
    std::size_t fixable = 0;
    for (const Entry& entry : entries) {
        if (entry.has_rule && is_open(entry)) {
            ++counts[entry.finding.rule];
            fixable += entry.finding.fix.empty() ? 0 : 1;
        }
    }
    std::multimap<std::size_t, std::string, std::greater<>> by_count;
    for (const auto& [rule, count] : counts)
        by_count.emplace(count, rule);
    Strings parts;
    for (const auto& [count, rule] : by_count)
        parts.push_back(fmt::format("{} {}", count, rule));
    // Only `fix` looks at all that shares the text, so it may leave some.
    if (!parts.empty())
        fmt::print(out, "by rule: {}{}\n", one_line(join(parts, ", ")),
                   fixable == 0 ? "" : fmt::format("; 'clport fix' can mend up to {}", fixable));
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

/// Such as "2 errors" and "1 finding in the baseline".
Strings totals_of(const Results& results, const std::vector<Entry>& entries) {
    std::map<Standing, std::size_t> findings;
    for (const Entry& entry : entries)
        findings[entry.standing] += entry.has_rule ? 1 : 0;
    std::set<std::string> unconfigured;
    for (const Check& check : results.checks) {
        if (grade_of(check) == Grade::unconfigured)
            unconfigured.insert(check.group);
    }
    Strings totals;
    const auto add = [&](std::size_t count, std::string_view noun, const std::string& more = "") {
        if (count > 0)
            totals.push_back(counted(count, noun) + more);
    };
    add(findings[Standing::error], "error");
    add(findings[Standing::warning], "warning");
    add(findings[Standing::advice], "suggestion");
    add(findings[Standing::baselined], "finding", fmt::format(" {}", phrase_for(Grade::baselined)));
    add(unconfigured.size(), "program", fmt::format(" {} (try 'clport init')", phrase_for(Grade::unconfigured)));
    return totals;
}

/// ClportDiscover.cmake tells a skip from an absent device by the line "Nothing was checked".
std::string verdict_of(const Results& results, const std::vector<Entry>& entries, const std::string& left_out) {
    const Strings totals = totals_of(results, entries);
    std::string details = totals.empty() ? "" : ": " + join(totals, ", ");
    if (!left_out.empty())
        details += (totals.empty() ? ", but left out " : "; left out ") + left_out;
    switch (exit_status(results)) {
    case 0:
        return "Passed" + details;
    case 1:
        if (!totals.empty())
            return "Failed" + details;
        return results.fail_on_skip && leaves_work_undone(results)
                   ? "Failed: --fail-on-skip is given, and " + work_undone(results)
                   : "Failed";
    default:
        return results.absent_devices.empty() ? "Nothing was checked"
                                              : "Incomplete: " + join(results.absent_devices, "; ");
    }
}

} // namespace

void print_summary(const Results& results, const std::vector<Entry>& entries, Detail detail, std::FILE* out) {
    for (const DriverProblem& problem : notable_driver_problems(results))
        fmt::print(out, "driver {}: {}\n", one_line(problem.driver), one_line(problem.cause));
    for (const std::string& note : results.notes)
        fmt::print(out, "note: {}\n", one_line(note));
    const std::vector<Omission> omissions = omissions_of(results);
    print_omissions(omissions, detail, out);
    print_never(results, Stage::lint, "linted", out);
    print_never(results, Stage::build, "built", out);
    print_never(results, Stage::simulate, "simulated", out);
    print_unpaired(results, out);
    print_layout_gaps(results, out);
    if (const std::string assumed = assumed_in_brief(results); !assumed.empty())
        fmt::print(out, "assumed: {}\n", one_line(assumed));
    for (const Stage stage : all_stages()) {
        if (const std::string counts = counts_of(results, stage); !counts.empty())
            fmt::print(out, "{:<7} {}\n", name_of(stage) + ":", counts);
    }
    if (const std::string counts = kernel_counts(results); !counts.empty())
        fmt::print(out, "kernels: {}\n", counts);
    print_rule_counts(entries, out);
    if (!results.absent_devices.empty() && exit_status(results) == 1)
        fmt::print(out, "incomplete: {}\n", one_line(join(results.absent_devices, "; ")));
    fmt::print(out, "{}\n", one_line(verdict_of(results, entries, omissions_in_brief(results, omissions))));
}

} // namespace clport
