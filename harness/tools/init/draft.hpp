#pragma once

#include "engine/request.hpp"
#include "platform/files.hpp"

#include <map>

namespace clport {

/// What a kernel file turned out to need. Paths are absolute.
struct Needs {
    Strings preludes;
    Strings include;
    Strings requirements;
    /// The built-in targets that meet the requirements, where no default one does.
    Strings targets;
    Strings missing_macros;
    Strings missing_headers;

    bool operator==(const Needs&) const = default;
};

/// A folder's kernel files, as far as they explain themselves.
struct Draft {
    fs::path folder;
    std::map<std::string, Needs> programs;
    /// The fragments, and the files that serve as preludes.
    Strings left_out;
};

/// Tries each kernel file under `folder` with the headers and the files without kernels that lie around it.
Draft draft_project(const fs::path& folder, Request& request);

/// The commented clport.toml of a draft.
std::string project_text(const Draft& draft);

} // namespace clport
