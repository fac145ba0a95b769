#pragma once

#include "engine/settings.hpp"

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
    /// 77 if nothing was linted, 1 if a check could not be carried out, and else 0.
    int status = 0;
};

/// Lints, and works out the safe fixes. Writes nothing. Throws InputError.
Fixes find_fixes(Settings settings);

} // namespace clport
