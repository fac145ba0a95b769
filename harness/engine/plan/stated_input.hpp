#pragma once

// Judges what the user wrote about a program, as against the program itself.

#include "engine/plan/plan.hpp"

namespace clport {

/// The slips in a job's `requires`, `has` and options, and what its target or device refuses of them. Only the rules of
/// the job's stage are raised.
std::vector<Finding> stated_input_findings(const Job& job);

/// A note for each name that is near no known one, and so may be a vendor's.
Strings notes_on_stated_input(const Plan& plan);

} // namespace clport
