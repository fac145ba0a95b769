#pragma once

// The folder in which a check can be repeated.

#include "platform/files/files.hpp"

#include <optional>

namespace clport {

/// The top of the Git checkout that holds an absolute folder.
std::optional<fs::path> checkout_above(fs::path folder);

/// The current folder as `Results::folder` holds it, so that it stays right in another clone.
std::string current_run_folder();

/// The shell command that goes to such a folder; empty for an empty name.
std::string command_to_folder(const std::string& folder);

} // namespace clport
