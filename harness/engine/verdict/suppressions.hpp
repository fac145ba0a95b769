#pragma once

#include "engine/verdict/source_lines.hpp"
#include "formats/project/project.hpp"
#include "model/finding.hpp"

namespace clport {

/// Whether a comment or the project, which may be null, says to ignore the finding.
bool is_suppressed(const Finding& finding, const Project* project, SourceLines& sources);

} // namespace clport
