#pragma once

#include "engine/plan.hpp"
#include "engine/workbench.hpp"

#include <functional>

namespace clport {

/// Calls `work` once for each index below `count`, on as many threads as the settings allow. The first exception is
/// thrown again once all have stopped.
void in_parallel(std::size_t count, const Settings& settings, const std::vector<Device>& devices, Cache& cache,
                 const std::function<void(std::size_t index, Workbench& bench)>& work);

/// Hears of each check as it ends, on one thread at a time.
using ProgressListener = std::function<void(const Check& check, std::size_t done, std::size_t total)>;

struct Execution {
    /// One for each job, in the plan's order, with findings as the stages gave them.
    std::vector<Check> checks;
    /// The mistakes in the user's files that only a stage could see. Their checks have the status `error`.
    std::vector<InputError> mistakes;
};

Execution execute(const Plan& plan, const Settings& settings, Cache& cache, const ProgressListener& listener);

} // namespace clport
