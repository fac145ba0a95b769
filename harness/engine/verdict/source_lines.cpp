#include "engine/verdict/source_lines.hpp"

#include "platform/files/files.hpp"
#include "platform/files/unsaved_files.hpp"

#include <utility>

namespace clport {

const std::vector<std::string_view>& SourceLines::of(const std::string& file) {
    const auto [entry, is_new] = files_.try_emplace(file);
    File& known = entry->second;
    if (is_new && is_file(file)) {
        try {
            known.text = read_text(file);
            known.lines = lines(known.text);
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the finding stands without its excerpt
        }
    }
    return known.lines;
}

std::string_view SourceLines::at(const std::string& file, int line) {
    if (line < 1 || std::cmp_greater(line, of(file).size()))
        return {};
    return of(file)[line - 1];
}

int SourceLines::repetition(const std::string& file, int line) {
    if (at(file, line).empty())
        return 0;
    File& known = files_.at(file);
    if (known.repetitions.empty()) {
        std::unordered_map<std::string, int> seen;
        for (const std::string_view text : known.lines)
            known.repetitions.push_back(seen[squeezed(text)]++);
    }
    return known.repetitions[line - 1];
}

bool SourceLines::speaks_to_clport(const std::string& file, int line) {
    const std::string_view text = at(file, line);
    if (text.empty())
        return false;
    const auto [known, is_new] = files_.at(file).speaks_to_clport.try_emplace(line);
    if (is_new)
        known->second = contains(text, "clport:");
    return known->second;
}

std::string squeezed(std::string_view text) {
    std::string kept(text);
    std::erase_if(kept, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
    return kept;
}

} // namespace clport
