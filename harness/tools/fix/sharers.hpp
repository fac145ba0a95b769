#pragma once

#include "engine/plan/subjects.hpp"
#include "tools/fix/candidates.hpp"

namespace clport {

/// Who else reads the files that fix would change.
struct Sharers {
    /// Project files and kernel files whose programs may.
    Strings paths;
    /// By such a file, a source of the host's that includes it.
    std::map<std::string, std::string> host_users;
};

/// Looks through the subjects' projects, and through the folders of their files and the current one.
Sharers find_sharers(const std::set<std::string>& files, const Subjects& subjects, RealNames& names);

} // namespace clport
