#include "support/text.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cwchar>
#include <locale>
#include <numeric>
#include <utility>

namespace clport {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

/// Two swapped neighbours count as one slip.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> two_above = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(white_space);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return result;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

bool is_identifier_character(char c) {
    return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

Strings split(std::string_view text, char separator) {
    Strings parts;
    for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.emplace_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.emplace_back(text);
    return parts;
}

Strings words(std::string_view text) {
    Strings found;
    for (text = trim(text); !text.empty(); text = trim(text.substr(found.back().size())))
        found.emplace_back(text.substr(0, text.find_first_of(white_space)));
    return found;
}

bool is_among(std::string_view word, std::string_view list) {
    if (word.empty() || word.find(' ') != std::string_view::npos)
        return false;
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
            return true;
    }
    return false;
}

std::vector<std::string_view> lines(std::string_view text) {
    std::vector<std::string_view> found;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\n' && text[at] != '\r')
            continue;
        found.push_back(text.substr(start, at - start));
        if (text.substr(at, 2) == "\r\n")
            ++at;
        start = at + 1;
    }
    if (start < text.size())
        found.push_back(text.substr(start));
    return found;
}

std::string join(const Strings& items, std::string_view separator) {
    return fmt::format("{}", fmt::join(items, separator));
}

std::string in_prose(const Strings& items) {
    if (items.size() < 2)
        return join(items, "");
    return join({items.begin(), items.end() - 1}, ", ") + " and " + items.back();
}

std::string some_of(Strings names, std::size_t most_named) {
    if (const std::size_t count = names.size(); count - 1 > most_named && count > 0) {
        names.resize(most_named);
        names.push_back(fmt::format("{} more", count - most_named));
    }
    return in_prose(names);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string name_slipped_from(std::string_view name, const Strings& known, std::size_t most) {
    const auto distance = [wanted = lower(name)](const std::string& other) {
        return edit_distance(wanted, lower(other));
    };
    const auto nearest = std::ranges::min_element(known, {}, distance);
    return nearest != known.end() && distance(*nearest) <= most ? *nearest : "";
}

std::string unknown_name(std::string_view what, std::string_view name, const Strings& known) {
    std::string message = fmt::format("unknown {} '{}'", what, name);
    if (known.empty())
        return message;
    const auto distance = [wanted = lower(name)](const std::string& other) {
        return edit_distance(wanted, lower(other));
    };
    const std::string& nearest = *std::ranges::min_element(known, {}, distance);
    if (distance(nearest) <= std::max<std::size_t>(2, name.size() / 2))
        return fmt::format("{}; did you mean '{}'?", message, nearest);
    if (known.size() > 24)
        return fmt::format("{}; the nearest is '{}'", message, nearest);
    return fmt::format("{}; the nearest is '{}', of: {}", message, nearest, join(known, ", "));
}

std::string shell_quote(std::string_view word) {
    const auto plain = [](char c) { return is_identifier_character(c) || contains("@%+=:,./-", {&c, 1}); };
    if (!word.empty() && std::ranges::all_of(word, plain))
        return std::string(word);
    return "'" + replace_all(std::string(word), "'", "'\\''") + "'";
}

std::string percent_encoded(std::string_view path) {
    std::string uri;
    for (const char c : path) {
        const bool plain = is_identifier_character(c) || contains("/.-~", {&c, 1});
        uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

std::string printable(std::string_view text) {
    static const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    std::string result;
    while (!text.empty()) {
        char32_t c = 0;
        char32_t* written = nullptr;
        std::mbstate_t state{};
        const auto* start = reinterpret_cast<const char8_t*>(text.data());
        const char8_t* end = start;
        utf8.in(state, start, start + text.size(), end, &c, &c + 1, written);
        const bool control = (c < 0x20 && c != U'\t' && c != U'\n') || (c >= 0x7f && c < 0xa0);
        const bool valid = end != start && !control && (c < 0xd800 || c > 0xdfff) && c != 0xfffe && c != 0xffff;
        const std::size_t size = valid ? end - start : 1;
        if (valid)
            result += text.substr(0, size);
        else
            result += fmt::format("\\x{:02X}", static_cast<unsigned char>(text[0]));
        text.remove_prefix(size);
    }
    return result;
}

} // namespace clport
