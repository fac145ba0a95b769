#include "engine/verdict/source_lines.hpp"

#include "platform/files.hpp"
#include "platform/unsaved_files.hpp"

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

std::string squeezed(std::string_view text) {
    // A generated table has thousands of findings on one line, so this is one quick pass.
    std::string kept(text);
    std::erase_if(kept, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
    return kept;
}

} // namespace clport
