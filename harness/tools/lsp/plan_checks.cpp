#include "tools/lsp/plan_checks.hpp"

#include "engine/checking.hpp"
#include "engine/compile.hpp"
#include "engine/guess/lint_answers.hpp"
#include "ipc/worker.hpp"

namespace clport::lsp {
namespace {

void make_absolute(Check& check, const fs::path& root) {
    const auto resolve = [&](std::string& file) { file = file.empty() ? "" : normal_path(file, root).string(); };
    resolve(check.subject);
    for (Finding& finding : check.findings)
        for_each_place(finding, [&](Place& place) { resolve(place.file); });
}

/// The schedule gives all targets of a program to one thread, which costs the least in all but is not the quickest.
void lint_targets_at_once(const Plan& plan, Request& request) {
    request.in_parallel(plan.jobs.size(), [&](std::size_t index, Workbench& bench) {
        const Job& job = plan.jobs[index];
        try {
            if (job.check.stage == Stage::lint && job.program->when.empty() &&
                skip_reason(*job.program, *job.target).empty())
                guess::lint_ahead(*job.program, *job.target, bench);
        } catch (const WorkerFailure&) { // NOLINT(bugprone-empty-catch): the program's own checks report it
        } catch (const InputError&) {    // NOLINT(bugprone-empty-catch): likewise
        }
    });
}

} // namespace

InputError as_input_error(const std::exception& error) {
    const auto* mistake = dynamic_cast<const InputError*>(&error);
    return mistake != nullptr ? *mistake : InputError(error.what());
}

Check failed_check(const InputError& error, const std::string& subject) {
    const Place place = error.place().file.empty() ? Place{subject} : error.place();
    Check check{.subject = subject, .status = Status::error};
    check.findings.push_back({.place = place, .message = error.cause()});
    check.findings.back().place.file = normal_path(place.file);
    return check;
}

Checked check_programs(const Plan& plan, Session& session, const Settings& settings, const std::stop_token& stop) {
    Checked checked{.by_program = std::vector<std::vector<Check>>(plan.subjects.all.size())};
    try {
        Request request(session, settings, stop);
        if (plan.subjects.all.size() == 1)
            lint_targets_at_once(plan, request);
        Results results = check_plan(plan, request).results;
        for (std::size_t index = 0; index < results.checks.size(); ++index) {
            make_absolute(results.checks[index], plan.subjects.root);
            checked.by_program[plan.jobs[index].subject].push_back(std::move(results.checks[index]));
        }
        for (const std::string& file : results.compiled_files)
            checked.compiled_files.insert(normal_path(file, plan.subjects.root));
    } catch (const std::exception& error) {
        for (std::size_t at = 0; at < checked.by_program.size(); ++at)
            checked.by_program[at] = {
                failed_check(as_input_error(error), plan.subjects.all[at].program.sources.back())};
    }
    return checked;
}

} // namespace clport::lsp
