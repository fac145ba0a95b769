#pragma once

#include "engine/plan/subjects.hpp"
#include "engine/request.hpp"

namespace clport::guess {

/// Replaces each subject that may be guessed for with the ways in which it is likely to be built. Takes out those that
/// turn out to be another's prelude, or a copy of a kernel file.
void discover_programs(Subjects& subjects, Request& request);

} // namespace clport::guess
