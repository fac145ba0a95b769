#pragma once

// What can be told of a folder's files from their names and text, with no compiler.

#include "model/program.hpp"
#include "support/files.hpp"

#include <map>
#include <set>

namespace clport {

bool is_kernel_file(const fs::path& file);
bool is_case_file(const fs::path& file);

/// Whether the text has the keyword, which tells even of a file that does not parse that it means to define a kernel.
bool mentions_kernel(const fs::path& file);

struct FolderContents {
    std::vector<fs::path> files;
    /// Of the folders below that are projects of their own, whose files are not among `files`.
    std::vector<fs::path> project_files;
};

/// Passes over hidden folders and CMake's build folders.
FolderContents scan_folder(const fs::path& folder);

/// The kernel files among `files` whose name another kernel file or a header has in an #include line, or in a macro
/// that could end up in one.
std::set<fs::path> included_kernel_files(const std::vector<fs::path>& files);

/// Tells which programs have no struct or union at all, so that they need no layout check. In doubt it says that they
/// have.
class StructFinder {
public:
    bool may_have_struct(const Program& program);

private:
    struct Summary {
        bool may_have_struct = false;
        Strings includes;
    };

    const Summary& summary_of(const fs::path& file);

    std::map<fs::path, Summary> summaries_;
};

} // namespace clport
