#include "engine/verdicts.hpp"

#include "support/glob.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// Whether the line has a comment "clport: ignore RULE, RULE" that names the rule, or names none.
bool comment_ignores(std::string_view line, const std::string& rule) {
    constexpr std::string_view marker = "clport: ignore";
    const std::size_t at = line.rfind(marker);
    const std::string_view before = line.substr(0, at);
    if (at == std::string_view::npos || !(contains(before, "//") || contains(before, "/*")))
        return false;
    const std::string_view rest = line.substr(at + marker.size());
    const Strings named = words(replace_all(std::string(rest.substr(0, rest.find("*/"))), ",", " "));
    return named.empty() || contains(named, rule);
}

bool is_suppressed_by_comment(const Finding& finding, SourceLines& sources) {
    const std::string_view above = trim(sources.at(finding.place.file, finding.place.line - 1));
    return comment_ignores(sources.at(finding.place.file, finding.place.line), finding.rule) ||
           ((above.starts_with("//") || above.starts_with("/*")) && comment_ignores(above, finding.rule));
}

bool is_suppressed_by_project(const Finding& finding, const Project* project) {
    return project != nullptr && std::ranges::any_of(project->suppressions, [&](const Suppression& suppression) {
               const auto covers = [&](const std::string& pattern) {
                   return glob_matches(pattern, suppression.base, finding.place.file);
               };
               return (suppression.rules.empty() || contains(suppression.rules, finding.rule)) &&
                      (suppression.paths.empty() || std::ranges::any_of(suppression.paths, covers));
           });
}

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
    // A layout check with nothing to compare can still warn of that.
    if (check.status == Status::skip && check.stage == Stage::layout && std::ranges::any_of(check.findings, counts))
        check.status = Status::fail;
    if (check.status != Status::pass)
        return;
    if (was_unconfigured) {
        // Such a program was never really checked, so silencing the finding cannot make a pass.
        const bool is_silenced = std::ranges::none_of(check.findings, counts);
        check.status = is_silenced ? Status::skip : Status::error;
        check.reason = "the program needs configuration";
    } else if (std::ranges::any_of(check.findings, counts)) {
        check.status = Status::fail;
    }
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
                   is_suppressed_by_project(finding, subject.project) || is_suppressed_by_comment(finding, sources);
        });
        for (Finding& finding : check.findings) {
            finding.fingerprint = fingerprint_of(finding, check, plan.subjects.root, sources);
            finding.baselined = baseline.contains(finding.fingerprint);
        }
        give_status(check, was_unconfigured, settings.fail_on);
    }
}

} // namespace clport
