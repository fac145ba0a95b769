#pragma once

#include "engine/stage.hpp"

namespace clport {

/// Builds the job's program on its device, and turns what the driver says into findings.
void build_stage(const Job& job, Workbench& bench, Check& check);

} // namespace clport
