#pragma once

#include "engine/plan/subjects.hpp"

namespace clport {

/// Gives a case a warning for each tolerance under `variants` that applies to no case of its file, in any variant of
/// their programs.
void warn_of_stray_variants(std::vector<Subject>& subjects);

} // namespace clport
