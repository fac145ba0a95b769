#pragma once

#include "model/analysis.hpp"

namespace clport {

/// Answers the request "lint". It keeps work from one request for the next, which changes no answer.
LintAnswer lint(const Compilation& compilation);

} // namespace clport
