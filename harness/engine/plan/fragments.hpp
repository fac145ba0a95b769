#pragma once

#include "engine/workbench.hpp"
#include "input/subjects.hpp"

namespace clport {

/// What the analyzer says of a program on the target that has every feature.
LintAnswer survey(const Program& program, Workbench& bench);

/// Whether a file alone defines no kernel or does not parse.
bool is_incomplete(const LintAnswer& answer);

/// Takes out the incomplete files that another includes.
void remove_fragments(std::vector<Subject>& subjects, const Settings& settings, Cache& cache);

} // namespace clport
