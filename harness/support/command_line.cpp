#include "support/command_line.hpp"

#include <fmt/format.h>

#include <utility>

namespace clport {

Strings split_command_line(std::string_view text, const Place& place) {
    Strings arguments;
    bool in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote == 0 && trim({&c, 1}).empty()) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true))
            arguments.emplace_back();
        const bool escapes = c == '\\' && quote != '\'' && at + 1 < text.size() &&
                             contains(quote == 0 ? "\"'\\ " : "\"\\", text.substr(at + 1, 1));
        if (escapes)
            arguments.back() += text[++at];
        else if (c == quote)
            quote = 0;
        else if (quote == 0 && (c == '"' || c == '\''))
            quote = c;
        else
            arguments.back() += c;
    }
    if (quote != 0)
        throw InputError(place, fmt::format("a {} is not closed in the options: {}", quote, text));
    return arguments;
}

} // namespace clport
