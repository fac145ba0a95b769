#pragma once

#include "engine/plan/job.hpp"
#include "stages/run/case_run.hpp"

namespace clport {

/// The driver refused the program; the message is its log.
class BuildRefused : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs a case under each of its ways of moving data, and adds the findings and the measurements to `check`. Throws
/// BuildRefused, Skipped, ReferenceFailure and WorkerFailure.
void check_launches(const Job& job, const PreparedProgram& program, const BoundCase& bound, Workbench& bench,
                    Check& check);

} // namespace clport
