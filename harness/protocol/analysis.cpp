#include "protocol/analysis.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON(Dependencies, read, absent, libraries)
CLPORT_DEFINE_JSON(CompiledKernel, name, place, obstacle)
CLPORT_DEFINE_JSON(Outline, kernels, skipped_lines)
CLPORT_DEFINE_JSON(OutlineAnswer, outline, dependencies)
CLPORT_DEFINE_JSON(LintAnswer, findings, unchecked, kernels, outline, gaps, parses, missing_macros, missing_headers,
                   offered_requirements, unsafe_to_fix, dependencies)

} // namespace clport
