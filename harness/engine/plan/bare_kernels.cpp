#include "engine/plan/bare_kernels.hpp"

#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/written_code.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// Empty where the tokens show none. Throws InputError.
Strings written_kernel_names(const Program& program) {
    Strings names;
    if (!program.string.empty()) {
        const auto host = embedded::require_host_file(program.sources.back());
        if (const embedded::HostString* string = host->find(program.string))
            std::ranges::transform(string->kernels, std::back_inserter(names), &embedded::EmbeddedKernel::name);
        return names;
    }
    for (const std::string& file : program.sources)
        std::ranges::transform(embedded::outline_of_file(file).kernels, std::back_inserter(names),
                               &WrittenKernel::name);
    return names;
}

} // namespace

BareKernels::BareKernels(const Subjects& subjects) {
    for (const Subject& subject : subjects.all) {
        Strings& launched = launched_[subject.program.sources.back()];
        for (const Case& one : subject.cases) {
            for (const Step& step : one.steps)
                add_once(launched, step.kernel.text);
            for (const Expectation& expectation : one.expectations)
                add_once(launched, expectation.launch.kernel.text);
        }
    }
}

bool BareKernels::may_be_in(const Subject& subject) const {
    const Strings& launched = launched_.at(subject.program.sources.back());
    // A known-bad program's faults are known.
    if (subject.is_only_for_cases || !subject.program.expected_rules.empty())
        return false;
    if (launched.empty())
        return true;
    try {
        const Strings written = written_kernel_names(subject.program);
        return written.empty() ||
               std::ranges::any_of(written, [&](const std::string& name) { return !contains(launched, name); });
    } catch (const InputError&) {
        // The checks of its cases say why.
        return false;
    }
}

PlannedJob BareKernels::completed(PlannedJob job, const Subject& subject) const {
    job.kernels_with_cases = launched_.at(subject.program.sources.back());
    if (subject.project != nullptr) {
        std::ranges::copy_if(
            subject.project->launch_hints, std::back_inserter(job.launch_hints),
            [&](const LaunchHint& hint) { return hint.program.empty() || hint.program == subject.program.name; });
    }
    return job;
}

Strings notes_on_launch_hints(const Plan& plan, const Strings& kernels) {
    Strings notes;
    for (const auto& [file, project] : plan.subjects.projects) {
        if (plan.is_partial || !plan.subjects.whole_projects.contains(&project))
            continue;
        for (const LaunchHint& hint : project.launch_hints) {
            for (const std::string& name : hint.kernels) {
                if (!contains(kernels, name))
                    notes.push_back(fmt::format("{}:{}: the hint is not used: {}",
                                                relative_name(file, plan.subjects.root), hint.place.line,
                                                unknown_name("kernel", name, kernels)));
            }
        }
    }
    return notes;
}

} // namespace clport
