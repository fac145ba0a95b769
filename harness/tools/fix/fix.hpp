#pragma once

#include "engine/session.hpp"
#include "engine/settings.hpp"
#include "model/exit_status.hpp"

#include <map>

namespace clport {

struct FixedFile {
    std::string before;
    std::string after;
    std::size_t fixes = 0;
};

struct Fixes {
    /// By absolute path.
    std::map<std::string, FixedFile> files;
    /// The faults that have no fix with one evident answer.
    std::size_t left = 0;
    /// Skipped if nothing was linted, and failed if a check could not be carried out.
    int status = exit_passed;
};

/// Lints, and works out the safe fixes. Writes nothing. Throws InputError.
Fixes find_fixes(Session& session, Settings settings);

} // namespace clport
