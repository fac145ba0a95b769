#include "engine/verdict/verdicts.hpp"

#include "engine/verdict/suppressions.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// Made of the line's text and not of its number, so that it survives moved and re-indented lines.
std::string fingerprint_of(const Finding& finding, const Check& check, const fs::path& root, SourceLines& sources) {
    const auto& [file, line, column] = finding.place;
    const std::string_view text = sources.at(file, line);
    const std::size_t offset = squeezed(text.substr(0, std::max(column, 1) - 1)).size();
    // What goes wrong in a launch belongs to one case and one device, and so does a remark without a line.
    const bool is_local = check.stage == Stage::run || line == 0;
    return hash_of(fmt::format("{}\n{}\n{}\n{} {}\n{}", finding.rule, relative_name(file, root), squeezed(text), offset,
                               sources.repetition(file, line), is_local ? check.id : ""));
}

bool needs_configuration(const Finding& finding) {
    return finding.rule == "needs-configuration";
}

void give_status(Check& check, bool was_unconfigured, Severity fail_on) {
    const auto counts = [&](const Finding& finding) { return !finding.baselined && finding.severity <= fail_on; };
    // A layout check with nothing to compare can still warn of that, and a case that cannot run still exceed a limit.
    if (check.status == Status::skip && std::ranges::any_of(check.findings, counts))
        check.status = Status::fail;
    if (check.status != Status::pass)
        return;
    if (was_unconfigured)
        check.reason = "the program needs configuration";
    if (std::ranges::any_of(check.findings,
                            [&](const Finding& each) { return counts(each) && needs_configuration(each); }))
        check.status = Status::error;
    else if (std::ranges::any_of(check.findings, counts))
        check.status = Status::fail;
    else if (was_unconfigured) // It was never really checked, so silencing the finding cannot make a pass.
        check.status = Status::skip;
}

} // namespace

void give_verdicts(std::vector<Check>& checks, const Plan& plan, const Settings& settings,
                   const std::set<std::string>& baseline, SourceLines& sources) {
    for (std::size_t index = 0; index < checks.size(); ++index) {
        Check& check = checks[index];
        const Subject& subject = plan.subjects.all[plan.jobs[index].subject];
        const bool was_unconfigured = std::ranges::any_of(check.findings, needs_configuration);
        std::erase_if(check.findings, [&](const Finding& finding) {
            const bool is_asked_for = settings.advice || contains(subject.program.expected_rules, finding.rule);
            return (finding.severity == Severity::advice && !is_asked_for) ||
                   is_suppressed(finding, subject.project, sources);
        });
        for (Finding& finding : check.findings) {
            finding.fingerprint = fingerprint_of(finding, check, plan.subjects.root, sources);
            finding.baselined = baseline.contains(finding.fingerprint);
        }
        give_status(check, was_unconfigured, settings.fail_on);
    }
}

} // namespace clport
