#pragma once

// A stage fills `check` with findings. It sets the status only to `skip` or `error`, with the reason: the engine
// makes `pass`, `fail` and `xfail` of the findings, after suppressions and the baseline. A stage lets a WorkerFailure
// through, and a crash is tried once more in a fresh worker. An InputError ends the whole run, with status 2, after
// the other checks. No stage is called for a target or device that the program's requirements rule out.

#include "engine/job.hpp"
#include "engine/workbench.hpp"

namespace clport {

void lint_stage(const Job& job, Workbench& bench, Check& check);
void layout_stage(const Job& job, Workbench& bench, Check& check);
void build_stage(const Job& job, Workbench& bench, Check& check);
void run_stage(const Job& job, Workbench& bench, Check& check);

} // namespace clport
