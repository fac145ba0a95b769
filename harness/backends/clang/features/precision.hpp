#pragma once

#include "protocol/analysis.hpp"

namespace clport {

/// Answers the request "precision_hazards", for a target that has doubles. Its `unsafe_to_fix` has the double constants
/// that cannot become floats without changing more than the last bits of a result.
LintAnswer precision_hazards(const Compilation& compilation);

} // namespace clport
