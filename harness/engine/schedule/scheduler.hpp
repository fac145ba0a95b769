#pragma once

#include "engine/plan/plan.hpp"
#include "engine/schedule/workbench.hpp"

#include <functional>

namespace clport {

/// Hears of each check as it ends, on one thread at a time.
using ProgressListener = std::function<void(const Check& check, std::size_t done, std::size_t total)>;

struct Execution {
    /// One for each job, in the plan's order, with findings as the stages gave them.
    std::vector<Check> checks;
    /// The mistakes in the user's files that only a stage could see. Their checks have the status `error`.
    std::vector<InputError> mistakes;
};

Execution execute(const Plan& plan, Request& request, const ProgressListener& listener);

} // namespace clport
