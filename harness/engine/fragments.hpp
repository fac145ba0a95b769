#pragma once

#include "engine/workbench.hpp"
#include "input/subjects.hpp"

namespace clport {

/// What the analyzer says of a program on the target that has every feature.
LintAnswer survey(const Program& program, Workbench& bench);

/// Takes out the files that another includes, and that alone define no kernel or do not parse. Gives their paths.
Strings remove_fragments(std::vector<Subject>& subjects, const Settings& settings, Cache& cache);

} // namespace clport
