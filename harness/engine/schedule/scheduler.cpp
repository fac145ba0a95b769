#include "engine/schedule/scheduler.hpp"

#include "engine/compile.hpp"
#include "engine/guess/doubts.hpp"
#include "engine/plan/stated_input.hpp"
#include "engine/stage.hpp"

#include <chrono>
#include <mutex>
#include <set>

namespace clport {
namespace {

/// Where each run of jobs starts that is best served by one thread's workers, because they share a parse or a build.
std::vector<std::size_t> batch_starts(const std::vector<PlannedJob>& jobs) {
    constexpr std::size_t longest = 64;
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (i == 0 || jobs[i].subject != jobs[i - 1].subject || jobs[i].device != jobs[i - 1].device ||
            i - starts.back() == longest)
            starts.push_back(i);
    }
    starts.push_back(jobs.size());
    return starts;
}

Check with_status(Check check, Status status, std::string reason) {
    check.status = status;
    check.reason = std::move(reason);
    return check;
}

Check attempt(const Job& job, Workbench& bench) {
    Check check = job.check;
    try {
        definition_of(check.stage).check(job, bench, check);
    } catch (const WorkerFailure& failure) {
        using Kind = WorkerFailure::Kind;
        const Kind kind = failure.kind();
        check.status = kind == Kind::crash ? Status::crash : kind == Kind::timeout ? Status::timeout : Status::error;
        check.reason = failure.what();
        check.log += failure.output();
    }
    return check;
}

Check carry_out(const Job& job, Workbench& bench) {
    std::string reason = skip_reason(*job.program, *job.target);
    // Only lint weighs what it finds against other guesses. Code that is merely switched on is real, but may be for
    // another device.
    if (reason.empty() && job.check.stage != Stage::lint)
        reason = guess::guessed_reason(*job.program, job.device ? Footing::switch_on : Footing::guess);
    Check check = reason.empty() ? attempt(job, bench) : with_status(job.check, Status::skip, reason);
    // An earlier check may have damaged the worker.
    if (check.status == Status::crash)
        check = attempt(job, bench);
    check.is_skipped_on_purpose |= !reason.empty() && is_ruled_out(*job.program, *job.target);
    append(check.findings, stated_input_findings(job));
    return check;
}

} // namespace

Execution execute(const Plan& plan, Request& request, const ProgressListener& listener) {
    Execution execution{.checks = std::vector<Check>(plan.jobs.size())};
    std::mutex mutex;
    std::size_t done = 0;
    std::map<std::size_t, InputError> mistakes;

    const auto run_job = [&](std::size_t index, Workbench& bench) {
        PlannedJob job = plan.jobs[index];
        if (job.device && !job.device->abilities.launches)
            job.cases = std::make_shared<const std::vector<Case>>(plan.subjects.all[job.subject].cases);

        const auto start = std::chrono::steady_clock::now();
        Check& check = execution.checks[index];
        try {
            check = carry_out(job, bench);
        } catch (const InputError& mistake) {
            const Place place{relative_name(mistake.place().file, plan.subjects.root), mistake.place().line,
                              mistake.place().column};
            check = with_status(job.check, Status::error, InputError(place, mistake.cause()).what());
            const std::lock_guard lock(mutex);
            if (!check.is_advisory)
                mistakes.emplace(index, mistake);
        } catch (const std::exception& error) {
            check = with_status(job.check, Status::error, error.what());
        }
        if (check.is_advisory && is_failure(check.status))
            check.status = Status::skip;
        check.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        const std::lock_guard lock(mutex);
        if (listener)
            listener(check, ++done, plan.jobs.size());
    };
    const std::vector<std::size_t> starts = batch_starts(plan.jobs);
    request.in_parallel(starts.size() - 1, [&](std::size_t batch, Workbench& bench) {
        for (std::size_t index = starts[batch]; index < starts[batch + 1]; ++index)
            run_job(index, bench);
    });

    std::set<std::string> seen;
    for (const auto& [index, mistake] : mistakes) {
        if (seen.insert(mistake.what()).second)
            execution.mistakes.push_back(mistake);
    }
    return execution;
}

} // namespace clport
