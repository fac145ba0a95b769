#pragma once

#include "engine/plan/subjects.hpp"
#include "engine/schedule/workbench.hpp"

namespace clport {

/// What the analyzer says of a program on the target that has every feature.
LintAnswer survey(const Program& program, Workbench& bench);

/// Whether a file alone defines no kernel or does not parse.
bool is_incomplete(const LintAnswer& answer);

/// Takes out the incomplete files that another includes.
void remove_fragments(Subjects& found, Request& request);

} // namespace clport
