#include "engine/verdict/verdicts.hpp"

#include "engine/verdict/fingerprints.hpp"
#include "engine/verdict/suppressions.hpp"

#include <span>
#include <utility>

namespace clport {
namespace {

/// Applies suppressions and the baseline to the findings of one check.
class Silencer {
public:
    Silencer(const Baseline& baseline, Fingerprints& fingerprints, SourceLines& sources, const Project* project,
             const Check& check)
        : baseline_(baseline), fingerprints_(fingerprints), sources_(sources), project_(project), check_(check) {}

    /// Adds the finding unless it is suppressed, and once it is silenced, the first that it stands for and that is not.
    void sift(Finding finding, std::vector<Finding>& kept) {
        std::erase_if(finding.further, [&](const Finding& other) { return is_suppressed(other, project_, sources_); });
        mark(finding);
        for (Finding& other : finding.further) {
            mark(other);
            finding.baselined |= other.baselined && other.place == finding.place;
        }
        const bool is_ignored = is_suppressed(finding, project_, sources_);
        std::vector<Finding> open;
        if (is_ignored || (finding.baselined && baseline_.lists_further))
            open = std::exchange(finding.further, {});
        const auto accepted = std::ranges::stable_partition(open, std::not_fn(&Finding::baselined));
        std::vector<Finding> known(accepted.begin(), accepted.end());
        open.erase(accepted.begin(), accepted.end());
        if (!is_ignored) {
            append(finding.further, known);
            kept.push_back(std::move(finding));
        } else {
            keep_first(std::move(known), kept);
        }
        keep_first(std::move(open), kept);
    }

private:
    void mark(Finding& finding) {
        finding.fingerprint = fingerprints_.of(finding, check_);
        finding.baselined = baseline_.fingerprints.contains(finding.fingerprint);
    }

    static void keep_first(std::vector<Finding> findings, std::vector<Finding>& kept) {
        if (findings.empty())
            return;
        Finding& first = kept.emplace_back(std::move(findings.front()));
        first.further.assign(findings.begin() + 1, findings.end());
    }

    const Baseline& baseline_;
    Fingerprints& fingerprints_;
    SourceLines& sources_;
    const Project* project_;
    const Check& check_;
};

bool needs_configuration(const Finding& finding) {
    return finding.rule == "needs-configuration";
}

void give_status(Check& check, bool was_unconfigured, Severity fail_on) {
    const auto counts = [&](const Finding& finding) {
        return !check.is_advisory && !finding.baselined && finding.severity <= fail_on;
    };
    // An error would fail a code scan that reads the SARIF file.
    for (Finding& finding : check.is_advisory ? std::span(check.findings) : std::span<Finding>())
        finding.severity = std::max(finding.severity, Severity::warning);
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
    else if (was_unconfigured || !check.cut_short.empty())
        // It was never really checked, so silencing the finding cannot make a pass.
        check.status = Status::skip;
    if (check.status == Status::skip && !was_unconfigured)
        check.reason = check.cut_short;
}

} // namespace

void give_verdicts(std::vector<Check>& checks, const Plan& plan, const Settings& settings, const Baseline& baseline,
                   SourceLines& sources) {
    Fingerprints fingerprints(plan.subjects.root, sources);
    for (std::size_t index = 0; index < checks.size(); ++index) {
        Check& check = checks[index];
        const Subject& subject = plan.subjects.all[plan.jobs[index].subject];
        const bool was_unconfigured = std::ranges::any_of(check.findings, needs_configuration);
        Silencer silencer(baseline, fingerprints, sources, subject.project, check);
        for (Finding& finding : std::exchange(check.findings, {})) {
            if (finding.severity != Severity::advice || settings.advice ||
                contains(subject.program.expected_rules, finding.rule))
                silencer.sift(std::move(finding), check.findings);
        }
        if (!check.cut_short.empty())
            check.gaps.push_back(check.cut_short);
        give_status(check, was_unconfigured, settings.fail_on);
        if (check.status == Status::pass && check.reason.empty())
            check.reason = join(check.gaps, "; ");
    }
}

} // namespace clport
