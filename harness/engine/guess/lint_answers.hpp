#pragma once

// The search lints a program to learn whether it needs a guess. The answers are kept for the checks, so that a program
// which needs none is still compiled only once for each target.

#include "engine/schedule/workbench.hpp"
#include "protocol/analysis.hpp"

namespace clport::guess {

/// The first that the command line names, or else the widest.
const Target& chosen_target(Workbench& bench);

/// Asks the analyzer, and keeps the answer until the request ends.
LintAnswer lint_ahead(const Program& program, const Target& target, Workbench& bench);

/// If the checks will ask for these. The analyzer shares its work only between questions that follow each other.
void lint_default_targets_ahead(const Program& program, Workbench& bench);

/// The answer that was kept, or else a fresh one.
LintAnswer lint_answer(const Program& program, const Target& target, Workbench& bench);

} // namespace clport::guess
