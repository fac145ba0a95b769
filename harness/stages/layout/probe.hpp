#pragma once

#include "engine/plan/job.hpp"
#include "engine/schedule/workbench.hpp"
#include "protocol/layout.hpp"

namespace clport {

struct ProbeOutcome {
    /// The structs with the device's own measures in place of the predicted ones. One that code after the program
    /// cannot name has a problem instead.
    std::vector<FoundStruct> structs;
    /// Why nothing was measured; empty if it was.
    std::string failure;
    /// Whether the program itself does not build, which is the build stage's to report.
    bool is_programs_fault = false;
    std::string log;
};

/// Builds the program with one more kernel, which writes the size and alignment of each struct and the offset and size
/// of each member, and runs that on the job's device.
ProbeOutcome probe_structs(const KernelStructs& predicted, const Compilation& compilation, const Job& job,
                           Workbench& bench);

} // namespace clport
