#pragma once

#include "engine/plan/subjects.hpp"
#include "engine/request.hpp"

namespace clport {

/// Takes out the files that another includes, and that alone define no kernel or do not parse.
void remove_fragments(Subjects& found, Request& request);

} // namespace clport
