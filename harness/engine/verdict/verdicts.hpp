#pragma once

#include "engine/plan/plan.hpp"
#include "engine/verdict/source_lines.hpp"
#include "formats/baseline/baseline.hpp"

namespace clport {

/// Drops the findings that are suppressed or unasked for, fingerprints the others, marks those in `baseline`, and gives
/// each check its final status. `checks` are in the order of the plan's jobs.
void give_verdicts(std::vector<Check>& checks, const Plan& plan, const Settings& settings, const Baseline& baseline,
                   SourceLines& sources);

/// Turns the failures of known-bad programs into `xfail`, and fails one that does not raise a rule that it should.
void apply_expectations(std::vector<Check>& checks, const Plan& plan, const Settings& settings);

} // namespace clport
