#pragma once

#include "engine/plan/subjects.hpp"

namespace clport {

/// A note for each file that a recording came from and that has changed since, and for each entry of its changes.toml
/// that applies to nothing.
Strings notes_on_recordings(const Subjects& subjects);

} // namespace clport
