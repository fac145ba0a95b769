#include "tools/init/draft.hpp"

#include "engine/guess/doubts.hpp"
#include "formats/embedded/pieces.hpp"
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
    // The first takes new files too, so it must assume nothing of the particular ones that are there.
    const auto is_general = [](const Entry& entry) {
        const auto is_particular = [](const Assumption& each) {
            return each.kind == Assumed::macro || each.kind == Assumed::hole;
        };
        return entry.needs.variant.empty() && std::ranges::none_of(entry.needs.assumptions, is_particular);
    };
    if (const auto general = std::ranges::find_if(entries, is_general); general != entries.end())
        std::rotate(entries.begin(), general, general + 1);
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
    if (!embedded::split_piece(file).string.empty())
        return file;
    return file.parent_path() / ("*" + file.extension().string());
}

/// The first entry takes whole folders, so that a new kernel is checked with no change to the project file.
std::string files_as_patterns(const Entry& entry, const Draft& draft) {
    Strings patterns;
    for (const std::string& file : entry.files)
        add_once(patterns, pattern_for(file));
    Strings others = draft.left_out;
    for (const auto& [file, needs] : draft.programs) {
        if (!contains(entry.files, file))
            add_once(others, file);
    }
    std::erase_if(others, [&](const std::string& file) { return !contains(patterns, pattern_for(file)); });
    std::ranges::sort(others);
    return list_line("each", relative_names(patterns, draft.folder)) +
           (others.empty() ? "" : "# Fragments, preludes, and the programs of the entries below.\n") +
           list_line("exclude", relative_names(others, draft.folder));
}

/// Such as "set by the host at main.c:12", or "a guess: used as a type at blur.cl:3".
std::string origin_comment(const Assumption& each, const fs::path& folder) {
    const std::string where =
        each.place.file.empty() ? "" : " at " + to_string({relative_name(each.place.file, folder), each.place.line});
    return toml_comment((each.footing == Footing::shown ? "" : "a guess: ") + each.reason + where);
}

/// One line for each, with where it came from.
std::string assumed_list(std::string_view key, Assumed kind, const Needs& needs, const fs::path& folder) {
    const auto is_listed = [&](const Assumption& each) {
        return (each.kind == Assumed::flag ? Assumed::macro : each.kind) == kind;
    };
    const bool is_single = std::ranges::count_if(needs.assumptions, is_listed) == 1;
    std::string items;
    for (const Assumption& each : needs.assumptions) {
        if (!is_listed(each))
            continue;
        const bool is_outside = kind == Assumed::include && !each.value.empty();
        const std::string item = each.kind == Assumed::macro ? shell_quote("-D" + each.name + "=" + each.value)
                                 : kind == Assumed::macro || kind == Assumed::ignored_include || is_outside
                                     ? each.name
                                     : relative_name(each.name, folder);
        items += kind == Assumed::hole ? fmt::format("holes.{} = {}", toml_string(each.name), toml_string(each.value))
                 : is_single           ? fmt::format("{} = [{}]", key, toml_string(item))
                                       : fmt::format("    {},", toml_string(item));
        items += "  " + origin_comment(each, folder);
    }
    return items.empty() || is_single || kind == Assumed::hole ? items : fmt::format("{} = [\n{}]\n", key, items);
}

/// A line to take out of its comment, unless the entry's own lines for the key, `present`, would make it a duplicate.
std::string advice_line(std::string_view key, const std::string& value, const std::string& present) {
    return present.empty() ? fmt::format("# {} = {}\n", key, value)
                           : fmt::format("# Add to '{}' above: {}\n", key, value);
}

std::string needs_text(const Needs& needs, const fs::path& folder) {
    const std::string ignored = assumed_list("ignore_includes", Assumed::ignored_include, needs, folder);
    const std::string options = assumed_list("options", Assumed::macro, needs, folder);
    std::string text =
        needs.variant.empty() ? "" : fmt::format("variants = {{ name = {} }}\n", toml_string(needs.variant));
    text += assumed_list("prelude", Assumed::prelude, needs, folder) +
            assumed_list("include", Assumed::include, needs, folder) + ignored + options +
            assumed_list("holes", Assumed::hole, needs, folder);
    if (!needs.requirements.empty())
        text += "# Targets and devices without these are skipped.\n" + list_line("requires", needs.requirements);
    text += list_line("targets", needs.targets);
    if (!needs.missing_macros.empty()) {
        text += fmt::format("# These macros need the values that your application gives them. For several values, use\n"
                            "# matrix = {{ {} = [1, 2] }}.\n",
                            needs.missing_macros.front());
        text += advice_line("options", toml_string("-D" + join(needs.missing_macros, "=... -D") + "=..."), options);
    }
    for (const Assumption& each : needs.untaken)
        text += fmt::format("# A first run tries -D{}={}  {}", each.name, each.value, origin_comment(each, folder));
    if (!needs.missing_headers.empty()) {
        text += "# These headers were not found. Add their folders to 'include', or if your application drops them:\n";
        text += advice_line("ignore_includes", toml_strings(needs.missing_headers), ignored);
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
    if (std::ranges::any_of(entries,
                            [](const Entry& each) { return footing_of(each.needs.assumptions) != Footing::shown; }))
        text += "\n# What stands here counts as true, so correct each line that is marked as a guess.\n";
    for (const Entry& entry : entries) {
        const bool is_first = &entry == &entries.front();
        text += "\n[[program]]\n";
        text +=
            is_first ? files_as_patterns(entry, draft) : list_line("each", relative_names(entry.files, draft.folder));
        text += needs_text(entry.needs, draft.folder);
        if (is_first)
            text += "# The host's headers, to compare shared structs with.\n# host = [\"src/params.h\"]\n";
    }
    for (const std::string& piece : draft.for_recording) {
        const std::string line = fmt::format("Only a run completes {}: {}", relative_name(piece, draft.folder),
                                             guess::record_advice(embedded::split_piece(piece).file));
        text += "\n" + toml_comment(line);
    }
    return text;
}

} // namespace clport
