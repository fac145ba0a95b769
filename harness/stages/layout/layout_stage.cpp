#include "engine/compile.hpp"
#include "engine/stage.hpp"
#include "model/json.hpp"
#include "stages/layout/fields.hpp"
#include "stages/layout/idle_hosts.hpp"
#include "stages/layout/judge.hpp"
#include "stages/layout/probe.hpp"
#include "stages/layout/struct_finder.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

bool has_problem(const FoundStruct& found) {
    return !found.problem.empty();
}

/// What the program lacks, if its structs may depend on it. A macro that only the code needs is left to lint.
std::vector<Finding> missing_configuration(const KernelStructs& shared, const Compilation& compilation,
                                           Workbench& bench) {
    if (shared.error.empty())
        return {};
    LintAnswer answer = bench.analyze("lint", compilation);
    if (answer.missing_headers.empty() && !shared.structs.empty() && std::ranges::none_of(shared.structs, has_problem))
        return {};
    std::erase_if(answer.findings, [](const Finding& finding) { return finding.rule != "needs-configuration"; });
    return answer.findings;
}

Strings names_with_verdict(const Check& check, LayoutVerdict verdict) {
    Strings names;
    for (const LayoutReport& report : check.layouts) {
        if (report.verdict == verdict)
            add_once(names, report.name);
    }
    return names;
}

std::string reason_of(const Check& check, const KernelStructs& shared, const Strings& remarks) {
    Strings reasons;
    if (check.layouts.empty())
        reasons.push_back(shared.error.empty() ? "no kernel shares a struct"
                                               : "the program does not parse: " + shared.error);
    if (const Strings unpaired = names_with_verdict(check, LayoutVerdict::unpaired); !unpaired.empty())
        reasons.push_back("unpaired: " + in_prose(unpaired));
    for (const LayoutReport& report : check.layouts) {
        if (!report.reason.empty())
            reasons.push_back(fmt::format("{} is {}", report.name, report.reason));
    }
    append(reasons, remarks);
    return join(reasons, "; ");
}

/// Only a comparison with a host makes a pass. An error in the program is for lint and build to report, but no other
/// stage reads the host's files.
Status status_of(const Check& check, const KernelStructs& shared, const ProbeOutcome& probe) {
    const auto host_is_unknown = [](const LayoutReport& report) {
        return report.verdict == LayoutVerdict::unchecked && !report.sides.empty();
    };
    const bool is_past_a_limit = shared.error.empty() && std::ranges::any_of(shared.structs, has_problem);
    if (std::ranges::any_of(check.layouts, host_is_unknown) || is_past_a_limit ||
        (!probe.failure.empty() && !probe.is_programs_fault))
        return Status::error;
    return !probe.failure.empty() || names_with_verdict(check, LayoutVerdict::agrees).empty() ? Status::skip
                                                                                              : Status::pass;
}

void layout_stage(const Job& job, Workbench& bench, Check& check) {
    const HostSide& host = job.program->host;
    const Compilation compilation = compile_for(*job.program, *job.target);
    KernelStructs shared = bench.analyze("kernel_structs", compilation);
    check.findings = missing_configuration(shared, compilation, bench);
    if (!check.findings.empty())
        return;
    if (host.files.empty())
        std::erase_if(shared.structs, [](const FoundStruct& found) { return found.layout.is_opaque; });
    for (FoundStruct& found : shared.structs)
        mark_opaque_fields(found.layout, host.pairs);

    const ProbeOutcome probe =
        job.device ? probe_structs(shared, compilation, job, bench) : ProbeOutcome{shared.structs};
    const bool was_measured = job.device && probe.failure.empty();
    Pairings pairings = pair_with_host(probe.structs, host, compilation.options, bench);
    for (std::size_t index = 0; index < pairings.all.size(); ++index) {
        const Pairing& pairing = pairings.all[index];
        if (pairing.device.layout.is_opaque && pairing.hosts.empty())
            continue;
        judge_struct(pairing, was_measured && !pairing.is_nested ? &shared.structs[index].layout : nullptr,
                     was_measured ? "device" : "target", check);
        check.layouts.back().remarks = pairings.remarks;
        if (bench.settings().emit_asserts)
            add_demands(pairing, host, check.layouts.back());
    }
    if (shared.error.empty())
        append(check.findings, idle_host_findings(host, pairings));

    if (!probe.failure.empty()) {
        pairings.remarks.push_back("nothing was measured: " + probe.failure);
        check.log = probe.log;
    }
    if (std::ranges::count(check.findings, "struct-layout", &Finding::rule) > 0)
        return;
    check.status = status_of(check, shared, probe);
    check.reason = reason_of(check, shared, pairings.remarks);
}

std::function<bool(const Program&)> make_struct_filter() {
    return [finder = StructFinder()](const Program& program) mutable {
        return !program.host.files.empty() || finder.may_have_struct(program);
    };
}

const StageRegistration layout_registration({
    .stage = Stage::layout,
    .summary = "Compare the structs that host and device share",
    .examples = {"clport layout nbody.cl --host src/body.h"},
    .checks_programs = true,
    .uses_targets = true,
    .device_ability = &Abilities::launches,
    .make_filter = make_struct_filter,
    .check = layout_stage,
    .conclude = keep_truly_idle_hosts,
});

} // namespace
} // namespace clport
