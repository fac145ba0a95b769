#include "support/diff.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace clport {

std::string line_diff(const std::string& name, std::string_view before, std::string_view after) {
    constexpr std::size_t context = 3;
    const Strings old_lines = split(before, '\n');
    const Strings new_lines = split(after, '\n');
    const std::size_t count = old_lines.size() - (before.ends_with('\n') ? 1 : 0);
    const auto differs = [&](std::size_t line) { return old_lines[line] != new_lines.at(line); };
    const auto shown = [&](char sign, const Strings& from, std::size_t line) {
        return sign + from[line] + (line + 1 == old_lines.size() ? "\n\\ No newline at end of file\n" : "\n");
    };

    std::string diff = fmt::format("--- a/{0}{1}\n+++ b/{0}{1}\n", name, contains(name, " ") ? "\t" : "");
    for (std::size_t first = 0; first < count; ++first) {
        if (!differs(first))
            continue;
        std::size_t last = first;
        for (std::size_t line = first; line < count && line <= last + 2 * context; ++line)
            last = differs(line) ? line : last;
        const std::size_t start = first - std::min(first, context);
        const std::size_t end = std::min(count, last + context + 1);
        diff += fmt::format("@@ -{0},{1} +{0},{1} @@\n", start + 1, end - start);
        for (std::size_t line = start; line < end; ++line)
            diff +=
                differs(line) ? shown('-', old_lines, line) + shown('+', new_lines, line) : shown(' ', old_lines, line);
        first = last;
    }
    return diff;
}

} // namespace clport
