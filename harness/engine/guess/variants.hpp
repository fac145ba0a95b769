#pragma once

#include "engine/guess/surroundings.hpp"
#include "engine/schedule/workbench.hpp"

namespace clport::guess {

/// The ways in which the application is likely to build a program that no project file describes: the stated program
/// itself where nothing need be assumed. Where a case fixes the options, `has_cases` keeps it to one.
std::vector<Program> likely_programs(const Program& stated, bool has_cases, const Surroundings& around,
                                     Workbench& bench);

} // namespace clport::guess
