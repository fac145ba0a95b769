#include "protocol/analysis.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON(Dependencies, read, absent)
CLPORT_DEFINE_JSON(LintAnswer, findings, unchecked, kernels, parses, missing_macros, missing_headers,
                   offered_requirements, unsafe_to_fix, dependencies)

} // namespace clport
