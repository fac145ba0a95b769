#pragma once

#include "model/json_fwd.hpp"

namespace clport {

/// In the order in which they run. A new stage is a name here and a folder in stages/.
#define CLPORT_STAGES lint, layout, build, run, simulate

enum class Stage { CLPORT_STAGES };

std::vector<Stage> all_stages();

CLPORT_DECLARE_JSON_ENUM(Stage);

} // namespace clport
