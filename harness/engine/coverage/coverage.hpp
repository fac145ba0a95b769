#pragma once

#include "engine/plan/plan.hpp"

namespace clport {

/// Fills `kernels`, `unchecked`, `compiled_files` and `unplanned_cases` from the request's ledger. The checks of
/// `results` are in the order of the plan's jobs.
void add_coverage(Results& results, const Plan& plan, Request& request);

} // namespace clport
