#pragma once

#include "engine/scheduler.hpp"

namespace clport {

struct Outcome {
    Results results;
    /// Any of them makes the exit status 2.
    std::vector<InputError> mistakes;
};

/// Carries out a plan and judges it. The results lack only the version and the command. Throws InputError.
Outcome check_plan(const Plan& plan, const Settings& settings, Cache& cache, const ProgressListener& listener = {});

} // namespace clport
