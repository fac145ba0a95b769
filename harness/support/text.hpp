#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clport {

using Strings = std::vector<std::string>;

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

template <class T, class Value>
bool contains(const std::vector<T>& items, const Value& value) {
    return std::find(items.begin(), items.end(), value) != items.end();
}

template <class T>
void append(std::vector<T>& items, const std::vector<T>& more) {
    items.insert(items.end(), more.begin(), more.end());
}

template <class T>
void add_once(std::vector<T>& items, const typename std::vector<T>::value_type& value) {
    if (!contains(items, value))
        items.push_back(value);
}

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
bool is_identifier_character(char c);

/// Keeps empty parts.
Strings split(std::string_view text, char separator);
/// The runs of characters between white space.
Strings words(std::string_view text);
/// Whether `word` is one of those in `list`, which has a space between each two.
bool is_among(std::string_view word, std::string_view list);
/// Views into `text`, without their ends: LF, CRLF or CR, as for a C compiler.
std::vector<std::string_view> lines(std::string_view text);

std::string join(const Strings& items, std::string_view separator);
/// "a", "a and b", "a, b and c".
std::string in_prose(const Strings& items);
/// "a, b, c, d and 3 more".
std::string some_of(Strings names, std::size_t most_named = 4);

/// "1 check", "2 checks".
std::string counted(std::size_t count, std::string_view noun);

/// The known name of which `name` is probably a slip: it differs in case, or in at most `most` characters. Empty for
/// none.
std::string name_slipped_from(std::string_view name, const Strings& known, std::size_t most = 2);

/// "unknown WHAT 'name'; did you mean 'nearest'?", or with all known names where none is near.
std::string unknown_name(std::string_view what, std::string_view name, const Strings& known);

/// One word for a POSIX shell.
std::string shell_quote(std::string_view word);
/// A path as a URI holds it.
std::string percent_encoded(std::string_view path);
/// Valid UTF-8 with no control character but tab and newline; other bytes are shown as \xNN.
std::string printable(std::string_view text);

} // namespace clport
