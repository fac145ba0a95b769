#pragma once

// The rule unpaired-host: a host file or a pair that the user named, and that nothing is compared with.

#include "engine/plan/plan.hpp"
#include "stages/layout/pairing.hpp"

namespace clport {

/// One finding for each host file and pair that this check has no use for.
std::vector<Finding> idle_host_findings(const HostSide& host, const Pairings& pairings);

/// Many programs may name one header, of which only some take its structs. So this keeps such a finding only where no
/// program uses the file or pair, and all that name it were checked. `checks` are in the order of the plan's jobs.
void keep_truly_idle_hosts(std::vector<Check>& checks, const Plan& plan);

} // namespace clport
