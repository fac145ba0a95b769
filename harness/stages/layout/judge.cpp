#include "stages/layout/judge.hpp"

#include "stages/layout/compare.hpp"
#include "stages/layout/findings.hpp"
#include "stages/layout/sides.hpp"
#include "stages/layout/suggestion.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// ABIs that lay a struct out alike share one side.
void add_host_side(LayoutReport& report, const HostLayout& host, const std::optional<Difference>& difference) {
    LayoutSide side = layout_side(host.found.layout, "host", {}, difference ? &difference->other : nullptr);
    side.differs = difference.has_value();
    for (LayoutSide& known : report.sides) {
        side.on = known.on;
        if (side == known)
            return add_once(known.on, host.abi);
    }
    side.on = {host.abi};
    report.sides.push_back(std::move(side));
}

/// The first difference from each partner, those of earlier fields first. Adds all differences to `every`, and puts the
/// ABIs that stay unchecked in the reason.
std::vector<HostDifference> compare_with_hosts(const Pairing& pairing, LayoutReport& report,
                                               std::vector<HostDifference>& every) {
    std::vector<HostDifference> differences;
    std::map<std::string, Strings> unchecked;
    for (const HostLayout& host : pairing.hosts) {
        report.host_name = struct_name(host.found.layout);
        if (!host.found.problem.empty()) {
            add_once(unchecked[host.found.problem], host.abi);
            continue;
        }
        try {
            const auto difference = compare_with_host(pairing.device.layout, host.found.layout);
            add_host_side(report, host, difference);
            if (!difference)
                continue;
            differences.push_back({*difference, host.abi});
            every.push_back(differences.back());
            for (const Difference& other : all_differences(pairing.device.layout, host.found.layout))
                every.push_back({other, host.abi});
        } catch (const TooIntricate& cause) {
            add_once(unchecked[cause.what()], host.abi);
        }
    }
    Strings reasons;
    for (const auto& [problem, abis] : unchecked)
        reasons.push_back(fmt::format("unchecked on {}: {}", in_prose(abis), problem));
    report.reason = join(reasons, "; ");
    std::ranges::stable_sort(differences, {}, [](const HostDifference& difference) {
        return difference.device.path.empty() ? UINT64_MAX : difference.device.offset;
    });
    return differences;
}

/// A fault in a nested struct is met again in each struct that holds it.
void add_new(Check& check, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
        if (const auto known = std::ranges::find(check.findings, finding.place, &Finding::place);
            known != check.findings.end())
            append(known->further, finding.further);
        else
            check.findings.push_back(finding);
    }
}

} // namespace

void judge_struct(const Pairing& pairing, const Layout* predicted, const std::string& kind, Check& check) {
    const Layout& device = pairing.device.layout;
    LayoutReport& report = check.layouts.emplace_back(LayoutReport{.name = struct_name(device)});
    if (!pairing.device.problem.empty()) {
        report.reason = "unchecked: " + pairing.device.problem;
        return;
    }
    report.sides.emplace_back();
    std::vector<HostDifference> every;
    const std::vector<HostDifference> differences = compare_with_hosts(pairing, report, every);
    const bool was_compared = report.sides.size() > 1;
    const auto surprise = predicted != nullptr ? compare_measures(device, *predicted) : std::nullopt;
    const Difference* first = surprise ? &*surprise : differences.empty() ? nullptr : &differences.front();
    report.sides.front() = layout_side(device, kind, {check.on}, first != nullptr ? &first->device : nullptr);
    if (surprise) {
        report.sides.push_back(layout_side(*predicted, "target", {"as predicted"}, &surprise->other));
        report.sides.back().differs = true;
        check.findings.push_back(prediction_finding(report.name, *surprise));
    }

    std::vector<Finding> findings = pairing.is_nested ? std::vector<Finding>() : unshareable_findings(device);
    if (!findings.empty())
        report.verdict = LayoutVerdict::unshareable;
    else if (first != nullptr)
        report.verdict = LayoutVerdict::differs;
    else if (was_compared)
        report.verdict = LayoutVerdict::agrees;
    else if (pairing.hosts.empty())
        report.verdict = LayoutVerdict::unpaired;
    if (!differences.empty())
        findings.emplace_back(host_finding(report.name, differences)).further = single_findings(report.name, every);
    if (!findings.empty()) {
        report.suggestion = suggest_declarations(device);
        add_suggestion(findings.front(), report.suggestion);
    }
    add_new(check, findings);
}

void add_demands(const Pairing& pairing, const HostSide& host, LayoutReport& report) {
    const Layout& device = pairing.device.layout;
    if (!pairing.device.problem.empty())
        return;
    // With no host file to say otherwise, the host's names are taken to be the kernel's.
    if (host.files.empty()) {
        report.host_spelling = pairing.device.spelling;
        report.demands = host_demands(device, device, true);
    }
    for (const HostLayout& partner : pairing.hosts) {
        if (!partner.found.problem.empty() || report.verdict == LayoutVerdict::unchecked)
            continue;
        // An ABI that agrees shows best which members stand for each other.
        const bool agrees = !compare_with_host(device, partner.found.layout);
        report.host_spelling = partner.found.spelling;
        report.demands = host_demands(device, partner.found.layout, agrees);
        if (agrees)
            return;
    }
}

} // namespace clport
