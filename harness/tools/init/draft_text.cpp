#include "tools/init/draft.hpp"

#include "formats/target/targets.hpp"
#include "formats/toml/toml_file.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

struct Entry {
    Needs needs;
    Strings files;
};

/// The programs with equal needs as one entry, the largest first.
std::vector<Entry> entries_of(const Draft& draft) {
    std::vector<Entry> entries;
    for (const auto& [file, needs] : draft.programs) {
        const auto same = std::ranges::find(entries, needs, &Entry::needs);
        (same != entries.end() ? *same : entries.emplace_back(Entry{needs, {}})).files.push_back(file);
    }
    std::ranges::stable_sort(entries, std::greater(), [](const Entry& entry) { return entry.files.size(); });
    return entries;
}

std::string list_line(std::string_view key, const Strings& items) {
    if (items.empty())
        return "";
    if (std::string line = fmt::format("{} = {}\n", key, toml_strings(items)); line.size() <= 100)
        return line;
    std::string text = fmt::format("{} = [\n", key);
    for (const std::string& item : items)
        text += fmt::format("    {},\n", toml_string(item));
    return text + "]\n";
}

Strings relative_names(Strings paths, const fs::path& folder) {
    for (std::string& path : paths)
        path = relative_name(path, folder);
    return paths;
}

std::string pattern_for(const fs::path& file) {
    return file.parent_path() / ("*" + file.extension().string());
}

/// The first entry takes whole folders, so that a new kernel is checked with no change to the project file.
std::string files_as_patterns(const Entry& entry, const Draft& draft) {
    Strings patterns;
    for (const std::string& file : entry.files)
        add_once(patterns, pattern_for(file));
    Strings others = draft.left_out;
    for (const auto& [file, needs] : draft.programs) {
        if (needs != entry.needs)
            others.push_back(file);
    }
    std::erase_if(others, [&](const std::string& file) { return !contains(patterns, pattern_for(file)); });
    std::ranges::sort(others);
    return list_line("each", relative_names(patterns, draft.folder)) +
           (others.empty() ? "" : "# Fragments, preludes, and the programs of the entries below.\n") +
           list_line("exclude", relative_names(others, draft.folder));
}

std::string needs_text(const Needs& needs, const fs::path& folder) {
    std::string text = list_line("prelude", relative_names(needs.preludes, folder)) +
                       list_line("include", relative_names(needs.include, folder));
    if (!needs.requirements.empty())
        text += "# Targets and devices without these are skipped.\n" + list_line("requires", needs.requirements);
    text += list_line("targets", needs.targets);
    if (!needs.missing_macros.empty()) {
        text += fmt::format("# These macros need the values that your application gives them. For several values, use\n"
                            "# matrix = {{ {} = [1, 2] }}.\n# options = \"-D{}=...\"\n",
                            needs.missing_macros.front(), join(needs.missing_macros, "=... -D"));
    }
    if (!needs.missing_headers.empty()) {
        text += "# These headers were not found. Add their folders to 'include', or if your application drops them:\n"
                "# ignore_includes = " +
                toml_strings(needs.missing_headers) + "\n";
    }
    return text;
}

} // namespace

std::string project_text(const Draft& draft) {
    Strings defaults;
    for (const Target& target : default_targets())
        defaults.push_back(target.name);
    std::string text = "# How the application builds its OpenCL programs. 'clport check' reads this file.\n\n"
                       "# The devices to lint for; 'clport targets' shows more.\n# " +
                       list_line("targets", defaults) +
                       "\n# What the simulator finds in the cases fails the check.\nsimulate = true\n";
    const std::vector<Entry> entries = entries_of(draft);
    for (const Entry& entry : entries) {
        const bool is_first = &entry == &entries.front();
        text += "\n[[program]]\n";
        text +=
            is_first ? files_as_patterns(entry, draft) : list_line("each", relative_names(entry.files, draft.folder));
        text += needs_text(entry.needs, draft.folder);
        if (is_first)
            text += "# The host's headers, to compare shared structs with.\n# host = [\"src/params.h\"]\n";
    }
    return text;
}

} // namespace clport
