#include "output/run_folder.hpp"

#include "support/text.hpp"

namespace clport {

std::optional<fs::path> checkout_above(fs::path folder) {
    for (std::error_code ignored; folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::exists(folder / ".git", ignored))
            return folder;
    }
    return std::nullopt;
}

std::string current_run_folder() {
    const fs::path current = fs::current_path();
    const std::optional<fs::path> top = checkout_above(current);
    return (top ? current.lexically_relative(*top) : current).string();
}

std::string command_to_folder(const std::string& folder) {
    if (folder.empty())
        return "";
    if (folder.starts_with('/'))
        return "cd " + shell_quote(folder);
    return "cd \"$(git rev-parse --show-toplevel)\"" + (folder == "." ? "" : "/" + shell_quote(folder));
}

} // namespace clport
