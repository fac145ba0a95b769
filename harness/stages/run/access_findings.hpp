#pragma once

#include "stages/run/case_run.hpp"

namespace clport {

/// What the guards and Oclgrind saw in a run.
std::vector<Finding> access_findings(const BoundCase& bound, const PreparedProgram& program, const CaseRun& run);

} // namespace clport
