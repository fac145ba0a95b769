#pragma once

#include "engine/schedule/scheduler.hpp"

namespace clport {

struct Outcome {
    Results results;
    /// Any of them makes the exit status 2.
    std::vector<InputError> mistakes;
};

/// Carries out a plan and judges it. The results lack only the version and the command. Throws InputError and
/// Cancelled.
Outcome check_plan(const Plan& plan, Request& request, const ProgressListener& listener = {});

} // namespace clport
