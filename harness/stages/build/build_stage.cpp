#include "stages/build/build_stage.hpp"

#include "engine/compile.hpp"
#include "engine/coverage/ledger.hpp"
#include "formats/logs/driver_log.hpp"
#include "model/json.hpp"
#include "model/rules.hpp"
#include "stages/build/case_groups.hpp"
#include "stages/build/driver_program.hpp"
#include "stages/build/kernel_findings.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// Where a compiler keeps -Werror, strict builds get a worker of their own.
Driver strict_driver(const Device& device) {
    Driver driver = device.driver;
    if (device.quirks.keeps_werror)
        driver.name += "-strict";
    return driver;
}

/// For a refusal that names no place in the user's files, such as the linker's or an unknown option's.
Finding refusal(const Program& program, const BuildAnswer& answer, const std::string& rule) {
    const std::string cause = cause_in_log(answer.log);
    return {.rule = rule,
            .place = {program.sources.back()},
            .message = "the build fails: " + (cause.empty() ? answer.error : cause)};
}

/// Whether -Werror refused something that is no fault of the user's, such as a line of the driver's own headers.
bool blames_the_driver(const BuildAnswer& strict) {
    return std::ranges::any_of(parse_driver_log(strict.log), [](const LogEntry& entry) {
        return entry.is_error && (entry.place.file.ends_with(".h") || is_declined_hint(entry));
    });
}

/// Where a program lacks a macro, a header or a feature, a driver gives a cascade, and the analyzer the one cause.
std::vector<Finding> single_cause(const Compilation& compilation, Workbench& bench) {
    LintAnswer answer = bench.analyze("lint", compilation);
    if (answer.parses)
        return {};
    if (std::ranges::count(answer.findings, "needs-configuration", &Finding::rule) > 0)
        std::erase_if(answer.findings, [](const Finding& finding) { return finding.rule != "needs-configuration"; });
    else if (answer.offered_requirements.empty())
        return {};
    std::erase_if(answer.findings, [](const Finding& finding) {
        return finding.severity != Severity::error || rule_facts(finding.rule).harm != Harm::refusal;
    });
    return answer.findings;
}

/// The answers to a build as the application asks for it, and to one under -Werror.
struct Builds {
    BuildAnswer lenient;
    BuildAnswer strict;
};

Builds build_both_ways(const DriverProgram& program, const Device& device, Workbench& bench) {
    const auto build = [&](const Driver& driver, const std::string& more_options) {
        DeviceBuild request = program.build;
        request.options = trim(request.options + more_options);
        Worker& worker = bench.device_worker(driver);
        BuildAnswer answer = worker.call("build", request, bench.settings().timeout);
        // AMD's assembler prints its errors.
        if (!answer.error.empty() && !device.abilities.launches)
            answer.log += worker.output();
        return answer;
    };
    if (device.quirks.logs_every_warning) {
        const BuildAnswer lenient = build(device.driver, "");
        const bool warns = std::ranges::any_of(parse_driver_log(lenient.log), [](const LogEntry& entry) {
            return !entry.place.file.empty() && !is_declined_hint(entry);
        });
        return {lenient, warns && lenient.error.empty() ? build(device.driver, " -Werror") : lenient};
    }
    // PoCL's cache would replay the log of any earlier source with the same tokens.
    const BuildAnswer strict = build(strict_driver(device), " -Werror -DCLPORT_SOURCE_" + hash_of(program.build.text));
    return {strict.error.empty() ? strict : build(device.driver, ""), strict};
}

std::vector<Finding> uncreated_kernels(const Program& program, const BuildAnswer& answer) {
    std::vector<Finding> findings;
    for (const auto& [kernel, error] : answer.kernels) {
        if (!error.empty())
            findings.push_back(
                {.rule = "kernel-creation",
                 .place = {program.sources.back()},
                 .message = fmt::format("the kernel {} builds, but creating it gives {}", kernel, error)});
    }
    return findings;
}

/// Fills in the findings, the log, the gaps and the resources.
void check_build(const Program& source, const Device& device, Workbench& bench, Check& check) {
    const Compilation compilation = compile_for(source, device.target);
    const DriverProgram program = driver_program(compilation, device, bench);
    const auto [lenient, strict] = build_both_ways(program, device, bench);
    // For other devices, baselines hold such findings at the file.
    const bool blames_kernels = !device.abilities.launches;
    if (!lenient.error.empty()) {
        check.log = lenient.log;
        check.gaps.emplace_back("the program does not build, so no kernel was created");
        check.findings = single_cause(compilation, bench);
        if (check.findings.empty())
            check.findings = findings_in_log(program, lenient.log, "build-error");
        if (!has_error(check.findings) && blames_kernels)
            append(check.findings, refused_kernels(compilation, lenient, bench));
        if (!has_error(check.findings))
            check.findings.push_back(refusal(source, lenient, "build-error"));
        return;
    }

    check.log = strict.log;
    check.resources = lenient.resources;
    check.findings = findings_in_log(program, strict.log, "build-warning");
    if (!strict.error.empty() && !has_error(check.findings) && !blames_the_driver(strict))
        check.findings.push_back(refusal(source, strict, "build-warning"));
    append(check.findings,
           blames_kernels ? built_kernels(compilation, lenient, bench) : uncreated_kernels(source, lenient));
    Strings created;
    for (const auto& [kernel, error] : lenient.kernels) {
        if (error.empty())
            created.push_back(kernel);
    }
    credit_kernels(bench, source, compilation, Stage::build, created);
}

/// No run follows on a device that only builds, so this check also covers what the cases would have met there.
void check_cases(const Job& job, Workbench& bench, Check& check) {
    const std::vector<CaseBuild> builds = case_builds(job);
    for (const CaseBuild& build : builds) {
        Check own;
        if (&build == &builds.front())
            own.resources = check.resources;
        else
            check_build(build.program, *job.device, bench, own);
        if (has_error(own.findings) && !has_error(check.findings))
            check.log += own.log;
        for (Finding& finding : own.findings)
            finding.notes.push_back({{build.cases.front()->file}, "with the options of this case"});
        if (!own.resources.empty())
            append(own.findings, oversized_case_groups(build, *job.device, own.resources, bench, check.gaps));
        for (Finding& finding : own.findings) {
            const auto is_same = [&](const Finding& known) {
                return known.place == finding.place && known.message == finding.message;
            };
            if (std::ranges::none_of(check.findings, is_same))
                check.findings.push_back(std::move(finding));
        }
    }
}

const StageRegistration build_registration({
    .stage = Stage::build,
    .summary = "Build strictly on each device, and create every kernel",
    .examples = {"clport build kernels/ --device pocl --device rusticl",
                 "clport build kernels/ --device intel-offline --device amd-offline"},
    .checks_programs = true,
    .device_ability = &Abilities::builds,
    .check = build_stage,
});

} // namespace

void build_stage(const Job& job, Workbench& bench, Check& check) {
    check_build(*job.program, *job.device, bench, check);
    if (job.cases)
        check_cases(job, bench, check);
}

} // namespace clport
