#pragma once

#include "engine/schedule/workbench.hpp"
#include "protocol/analysis.hpp"

namespace clport {

/// The analyzer's answer, without the findings that the target forgives and the fixes that would break a host's string.
/// A template whose holes lack values is not compiled, and needs configuration.
LintAnswer lint_program(const Program& program, const Target& target, Workbench& bench);

} // namespace clport
