#include "formats/logs/driver_log.hpp"

#include "support/text.hpp"

#include <charconv>
#include <optional>

namespace clport {
namespace {

struct LogLine {
    std::string_view kind;
    Place place;
    std::optional<Place> spelling;
    std::string_view message;
};

/// Takes ":NUMBER" off the end.
std::optional<int> take_number(std::string_view& text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos)
        return std::nullopt;
    int number = 0;
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < 0)
        return std::nullopt;
    text = text.substr(0, colon);
    return number;
}

std::optional<Place> parse_place(std::string_view text) {
    const auto column = take_number(text);
    const auto line = column ? take_number(text) : std::nullopt;
    return line ? std::optional(Place{std::string(text), *line, *column}) : std::nullopt;
}

/// Reads the "FILE:LINE:COLUMN <Spelling=FILE:LINE:COLUMN>: TEXT" after PoCL's "error: ".
LogLine parse_after_kind(std::string_view kind, std::string_view rest) {
    constexpr std::string_view marker = " <Spelling=";
    for (auto end = rest.find(": "); end != std::string_view::npos; end = rest.find(": ", end + 1)) {
        const std::string_view head = rest.substr(0, end);
        const std::size_t spelling = head.ends_with('>') ? head.find(marker) : std::string_view::npos;
        if (const auto place = parse_place(head.substr(0, spelling))) {
            LogLine line{kind, *place, std::nullopt, rest.substr(end + 2)};
            if (spelling != std::string_view::npos)
                line.spelling = parse_place(head.substr(spelling + marker.size(), end - spelling - marker.size() - 1));
            return line;
        }
    }
    return {kind, {}, std::nullopt, rest};
}

std::optional<LogLine> parse_line(std::string_view text) {
    static const Strings kinds{"error", "fatal error", "warning", "note"};
    // Minified source can make a line, or its echo, as long as a file.
    text = text.substr(0, 8192);
    for (const std::string& kind : kinds) {
        if (text.starts_with(kind + ": "))
            return parse_after_kind(kind, text.substr(kind.size() + 2));
    }
    for (const std::string& kind : kinds) {
        const std::size_t at = text.find(": " + kind + ": ");
        if (const auto place = at != std::string_view::npos ? parse_place(text.substr(0, at)) : std::nullopt)
            return LogLine{kind, *place, std::nullopt, text.substr(at + kind.size() + 4)};
    }
    return std::nullopt;
}

/// The same remark must read the same from every driver, and only some add the warning's flag.
std::string without_flag(std::string_view message) {
    message = trim(message);
    return std::string(message.ends_with(']') ? message.substr(0, message.rfind(" [-W")) : message);
}

/// Clang echoes the source line above a line of carets, and that echo is the user's text, not a remark.
bool is_caret_line(std::string_view text) {
    return contains(text, "^") && text.find_first_not_of(" \t|^~") == std::string_view::npos;
}

bool mentions_error(std::string_view line) {
    return std::ranges::any_of(words(lower(line)),
                               [](const std::string& word) { return word.starts_with("error") || word == "fatal"; });
}

} // namespace

bool is_declined_hint(const LogEntry& entry) {
    return contains(entry.message, "the optimizer was unable to perform the requested transformation");
}

std::string cause_in_log(std::string_view log) {
    const std::vector<std::string_view> all = lines(trim(log));
    auto line = std::ranges::find_if(all, [](std::string_view text) {
        const auto parsed = parse_line(text);
        return parsed && parsed->kind.ends_with("error");
    });
    if (line == all.end())
        line = std::ranges::find_if(all, mentions_error);
    if (line == all.end())
        return all.empty() ? "" : std::string(all.front());
    const auto parsed = parse_line(*line);
    std::string cause = without_flag(parsed ? parsed->message : *line);
    // Linkers give a heading, and the cause below it.
    if (cause.ends_with(':') && line + 1 != all.end())
        cause.append(" ").append(trim(line[1]));
    return cause;
}

std::vector<LogEntry> parse_driver_log(std::string_view log) {
    std::vector<LogEntry> entries;
    const std::vector<std::string_view> all = lines(log);
    for (std::size_t i = 0; i < all.size(); ++i) {
        const auto line = i + 1 < all.size() && is_caret_line(all[i + 1]) ? std::nullopt : parse_line(all[i]);
        if (!line)
            continue;
        if (line->kind != "note") {
            entries.push_back({line->kind != "warning", line->place, without_flag(line->message), {}, {}});
            if (line->spelling)
                entries.back().spellings.push_back(*line->spelling);
        } else if (!entries.empty() && line->message.starts_with("expanded from")) {
            if (entries.back().notes.empty())
                entries.back().spellings.push_back(line->place);
        } else if (!entries.empty()) {
            entries.back().notes.push_back({line->place, std::string(line->message)});
        }
    }
    return entries;
}

} // namespace clport
