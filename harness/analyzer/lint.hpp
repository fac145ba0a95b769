#pragma once

#include "model/analysis.hpp"

namespace clport {

/// Answers the request "lint".
LintAnswer lint(const Compilation& compilation);

} // namespace clport
