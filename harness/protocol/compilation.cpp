#include "protocol/compilation.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON(Compilation, source, options, target, requirements)

} // namespace clport
