#pragma once

#include "stages/run/case_run.hpp"

namespace clport {

/// llvmpipe silently ends a work-item's loops after about 65,535 iterations in all. Whether that happens to this case.
bool meets_loop_limit(const BoundCase& bound, const PreparedProgram& program, Workbench& bench);

} // namespace clport
