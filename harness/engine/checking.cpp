#include "engine/checking.hpp"

#include "engine/coverage/coverage.hpp"
#include "engine/coverage/ledger.hpp"
#include "engine/plan/bare_kernels.hpp"
#include "engine/plan/stale_recordings.hpp"
#include "engine/plan/stated_input.hpp"
#include "engine/stage.hpp"
#include "engine/verdict/suppressions.hpp"
#include "engine/verdict/verdicts.hpp"
#include "formats/baseline/baseline.hpp"
#include "formats/rules/rule_texts.hpp"
#include "model/results/exit_status.hpp"

#include <utility>

#include <fmt/format.h>

namespace clport {
namespace {

constexpr int context_lines = 3;
/// Generated source can hold a whole table on one line.
constexpr std::size_t longest_excerpt = 32'000;

void for_each_place(std::vector<Check>& checks, const std::function<void(Place&)>& visit) {
    for (Check& check : checks) {
        for (Finding& finding : check.findings)
            for_each_place(finding, visit);
    }
}

/// A device that was asked for by name and could run nothing is as good as absent, unless the project ruled it out.
void add_idle_devices(Results& results, const Plan& plan, const Settings& settings) {
    for (const Device& device : results.devices) {
        if (!device.abilities.launches && !contains(settings.stages, Stage::build) && !plan.is_partial)
            results.absent_devices.push_back(fmt::format("the device {} only builds, and launches nothing", device.id));
    }
    if (plan.is_partial || exit_status(results) == exit_skipped)
        return;
    for (const Device& device : results.devices) {
        const auto names_it = [&](const std::string& selector) {
            return lower(selector) != "all" && selects(lower(selector), device, results.devices);
        };
        std::map<Stage, std::vector<const Check*>> own;
        for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
            const Check& check = results.checks[index];
            if (plan.jobs[index].device && check.on == device.id && check.stage != Stage::layout &&
                !check.is_skipped_on_purpose && check.cut_short.empty())
                own[check.stage].push_back(&check);
        }
        const auto is_idle = [](const auto& stage) {
            return std::ranges::all_of(stage.second, [](const Check* check) { return check->status == Status::skip; });
        };
        if (!own.empty() && std::ranges::all_of(own, is_idle) &&
            std::ranges::any_of(settings.device_selectors, names_it))
            results.absent_devices.push_back(
                fmt::format("the device {} could check nothing: {}", device.id, own.begin()->second.front()->reason));
    }
}

void add_notes(Results& results, const Plan& plan, Ledger& ledger) {
    results.notes = notes_on_stated_input(plan);
    append(results.notes, notes_on_recordings(plan.subjects));
    Strings kernels;
    std::ranges::transform(results.kernels, std::back_inserter(kernels), &KernelCoverage::name);
    if (std::ranges::count(results.checks, Stage::simulate, &Check::stage) > 0)
        append(results.notes, notes_on_launch_hints(plan, kernels));
    const auto has_advice = [](const Check& check) {
        return check.is_advisory && check.status != Status::xfail && !check.findings.empty();
    };
    if (std::ranges::any_of(results.checks, has_advice))
        results.notes.emplace_back(
            "What the simulator found fails nothing without --simulate, or 'simulate = true' in clport.toml");
    for (const auto& [file, compiled] : ledger.files())
        append(results.notes,
               notes_on_suppressions(relative_name(file, plan.subjects.root), ledger.written(file).comments));
}

void point_at_origins(std::vector<Check>& checks, const Subjects& subjects, SourceLines& sources) {
    std::map<std::string, std::string> origins;
    for (const auto& [file, project] : subjects.projects) {
        for (const auto& [copy, origin] : project.origins) {
            if (!sources.of(origin).empty() && sources.of(origin) == sources.of(copy))
                origins[copy] = origin;
        }
    }
    for_each_place(checks, [&](Place& place) {
        if (const auto origin = origins.find(place.file); origin != origins.end())
            place.file = origin->second;
    });
}

std::vector<Check> without_witnesses(std::vector<Check> checks, const Plan& plan) {
    std::vector<Check> asked_for;
    for (std::size_t index = 0; index < checks.size(); ++index) {
        if (!plan.jobs[index].is_witness)
            asked_for.push_back(std::move(checks[index]));
    }
    return asked_for;
}

void keep_lines_around(const Place& place, int context, const std::string& name, Results& results,
                       SourceLines& sources) {
    const int last = std::min(place.line + context, static_cast<int>(sources.of(place.file).size()));
    for (int line = std::max(1, place.line - context); line <= last; ++line)
        results.sources[name][std::to_string(line)] = sources.at(place.file, line).substr(0, longest_excerpt);
}

/// Of each kernel and file, the first few of the lines that no made-up launch ran.
void add_unrun_excerpts(Results& results, const fs::path& root, SourceLines& sources) {
    constexpr std::size_t most_kept = 40;
    for (const KernelCoverage& kernel : results.kernels) {
        for (const auto& [name, unrun] : kernel.made_up ? kernel.made_up->unrun : LinesByFile()) {
            for (std::size_t index = 0; index < std::min(unrun.size(), most_kept); ++index)
                keep_lines_around({normal_path(name, root), unrun[index]}, 1, name, results, sources);
        }
    }
}

/// Makes every place relative, and keeps the lines around it.
void add_excerpts(Results& results, const fs::path& root, SourceLines& sources) {
    std::map<std::string, std::string> names;
    std::set<std::pair<std::string, int>> shown;
    for_each_place(results.checks, [&](Place& place) {
        const auto [name, is_new] = names.try_emplace(place.file);
        if (is_new)
            name->second = relative_name(place.file, root);
        const std::string file = std::exchange(place.file, name->second);
        if (place.line >= 1 && shown.emplace(file, place.line).second)
            keep_lines_around({file, place.line}, context_lines, place.file, results, sources);
    });
}

void make_assumptions_relative(std::vector<Check>& checks, const fs::path& root) {
    for (Check& check : checks) {
        for (Assumption& each : check.assumptions) {
            each.place.file = each.place.file.empty() ? "" : relative_name(each.place.file, root);
            if (each.kind == Assumed::prelude || each.kind == Assumed::include)
                each.name = relative_name(each.name, root);
        }
    }
}

} // namespace

Outcome check_plan(const Plan& plan, Request& request, const ProgressListener& listener) {
    const Settings& settings = request.settings();
    const auto baseline = settings.baseline.empty() ? Baseline() : read_baseline(settings.baseline);
    Execution execution = execute(plan, request, listener);

    Results results;
    results.root = relative_name(plan.subjects.root);
    results.fail_on = settings.fail_on;
    results.fail_on_skip = settings.fail_on_skip;
    results.shard = plan.shard;
    results.devices = plan.devices.devices;
    results.driver_problems = plan.devices.problems;
    results.absent_devices = plan.devices.absent;
    results.targets = plan.targets;
    results.checks = std::move(execution.checks);

    SourceLines sources;
    for (const StageDefinition* stage : stage_definitions()) {
        if (stage->conclude)
            stage->conclude(results.checks, plan);
    }
    guess::point_at_originals(results.checks, plan.subjects.copies);
    give_verdicts(results.checks, plan, settings, baseline, sources);
    apply_expectations(results.checks, plan, settings);
    add_idle_devices(results, plan, settings);
    add_coverage(results, plan, request);
    add_notes(results, plan, request.shared<Ledger>());
    results.checks = without_witnesses(std::move(results.checks), plan);
    for (const Check& check : results.checks) {
        if (check.status == Status::skip && check.lacks_device)
            add_once(results.absent_devices, check.reason);
    }
    point_at_origins(results.checks, plan.subjects, sources);
    add_excerpts(results, plan.subjects.root, sources);
    add_unrun_excerpts(results, plan.subjects.root, sources);
    make_assumptions_relative(results.checks, plan.subjects.root);
    add_rule_texts(results);
    return {std::move(results), std::move(execution.mistakes)};
}

} // namespace clport
