#pragma once

#include "model/results.hpp"
#include "platform/files.hpp"

#include <set>

namespace clport {

/// The fingerprints in a baseline file, or in a results file. Throws InputError.
std::set<std::string> read_baseline(const fs::path& file);

/// A baseline file that holds every finding of `results`.
std::string baseline_text(const Results& results);

} // namespace clport
