#include "protocol/probe.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON(ProbeError, kind, message, name, places)
CLPORT_DEFINE_JSON(ProbeAnswer, errors, dependencies)

} // namespace clport
