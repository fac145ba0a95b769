#pragma once

// The words for why code was not checked.

#include "engine/coverage/ledger.hpp"
#include "engine/plan/plan.hpp"

namespace clport {

/// Why no check took a branch.
Obstacle obstacle_of_branch(const WrittenBranch& branch, const WrittenOutline& file);

/// By each source and prelude of the plan's jobs, why their checks may have missed a kernel in it. `checks` are in the
/// order of the jobs.
std::map<std::string, Obstacle> obstacles_of_checks(const std::vector<Check>& checks, const Plan& plan);

/// Why a kernel file belongs to no program.
Obstacle obstacle_of_file(const std::string& file, OtherFile kind, const fs::path& root);

} // namespace clport
