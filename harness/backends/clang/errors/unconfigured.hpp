#pragma once

// A program that needs configuration was not read as its author means it.

#include "backends/clang/rule.hpp"

namespace clport {

/// Whether it needs a configuration that may bring in other code: a header, or a macro while some #if tests one that is
/// not defined.
bool may_read_otherwise(Lint& lint);

/// All findings, unless one is `needs-configuration`. Then that one, and without their fixes those that the missing
/// macros and headers cannot cure.
std::vector<Finding> trusted_findings(Lint& lint, std::deque<Reported> reported);

} // namespace clport
