#include "formats/embedded/literals.hpp"

#include "support/text.hpp"

#include <charconv>

namespace clport::embedded {
namespace {

/// Adds what the escape at the start of `rest` stands for, and returns its length.
std::size_t add_escape(std::string_view rest, const Language& language, Origin origin, MappedText& to) {
    if (const std::size_t length = continuation_length(rest, language); length > 0)
        return language.trims_continued_lines ? std::min(rest.find_first_not_of(" \t\r\n", 1), rest.size()) : length;
    const char letter = rest.size() > 1 ? rest[1] : '\\';
    const bool is_octal = letter >= '0' && letter <= '7';
    if (is_octal || letter == 'x' || letter == 'u') {
        const bool has_braces = !is_octal && rest.substr(2, 1) == "{";
        const std::size_t first = is_octal ? 1 : has_braces ? 3 : 2;
        const std::string_view digits = rest.substr(first, is_octal ? 3 : has_braces ? 6 : letter == 'x' ? 2 : 4);
        unsigned code = 0;
        const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_octal ? 8 : 16).ptr;
        // Other characters can stand only in comments and strings, where any will do.
        to.add(std::string(1, code < '\t' ? ' ' : code < 128 ? static_cast<char>(code) : '?'), origin);
        return end - rest.data() + (has_braces ? 1 : 0);
    }
    const std::size_t known = std::string_view("ntrfvs\\\"'?").find(letter);
    to.add(known == std::string_view::npos ? rest.substr(0, 2) : std::string_view("\n\t\r   \\\"'?").substr(known, 1),
           origin);
    return 2;
}

/// Whether a macro's argument starts and ends as declarations do, and not as statements or a list of arguments.
bool is_file_scope_code(std::span<const Token> argument) {
    return !argument.front().is("{") && !is_among(argument[1 % argument.size()].text, ", [ . -> = += -= *= /=") &&
           (argument.back().is("}") || argument.back().is(";") || contains(text_of(argument), "\\n"));
}

} // namespace

MappedText literal_text(const Token& literal, const Language& language, const LineTable& table) {
    MappedText text;
    for (std::string_view rest = literal.body; !rest.empty();) {
        const std::size_t escape = literal.is_raw ? rest.size() : std::min(rest.find('\\'), rest.size());
        table.copy(rest.substr(0, escape), text);
        rest.remove_prefix(escape);
        if (!rest.empty())
            rest.remove_prefix(std::min(rest.size(), add_escape(rest, language, table.origin_of(rest), text)));
    }
    return text;
}

MappedText stringified_text(std::span<const Token> argument, const LineTable& table) {
    MappedText text;
    // The macro puts all on one line, so only an escape ends a directive. Elsewhere the lines are kept.
    bool is_in_directive = false;
    bool starts_line = true;
    for (std::size_t index = 0; index < argument.size(); ++index) {
        const Token& token = argument[index];
        std::string_view spelling = token.text;
        if (index > 0) {
            const std::string_view gap(argument[index - 1].text.end(), spelling.begin());
            if (!is_in_directive && !contains(gap, "\\"))
                table.copy(gap, text);
            else if (!gap.empty())
                text.add(" ", table.origin_of(gap));
        }
        if (token.is("\\") && index + 1 < argument.size() && argument[index + 1].text.starts_with('n')) {
            text.add("\n", table.origin_of(spelling));
            is_in_directive = false;
            spelling = argument[++index].text.substr(1);
            starts_line = spelling.empty();
        } else {
            is_in_directive = is_in_directive || (starts_line && token.is("#"));
            starts_line = false;
        }
        table.copy(spelling, text);
    }
    return text;
}

std::optional<MappedText> unwrapped_text(std::string_view file_text) {
    // Most files show in their last token that they are plain.
    const std::string_view end = trim(file_text);
    if (end.ends_with('}') || !(contains(end, "\"") || contains(end, "(")))
        return std::nullopt;
    const Tokens tokens = tokenise(file_text, c_language());
    const std::vector<std::size_t> partners = bracket_partners(tokens);
    const LineTable table(file_text);
    MappedText text;
    bool holds_code = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.kind == TokenKind::string) {
            text.add(literal_text(token, c_language(), table));
            holds_code = holds_code || !token.is_raw;
        } else if (token.is_name() && at + 1 < tokens.size() && tokens[at + 1].is("(") && partners[at + 1] > at + 2) {
            const auto argument = std::span(tokens).subspan(at + 2, partners[at + 1] - at - 2);
            if (!is_file_scope_code(argument))
                return std::nullopt;
            text.add(stringified_text(argument, table));
            at = partners[at + 1];
            text.add("\n", table.origin_of(tokens[at].text));
            holds_code = true;
        } else if (!token.is(";") && !token.is(",")) {
            return std::nullopt;
        }
    }
    return holds_code ? std::optional(std::move(text)) : std::nullopt;
}

} // namespace clport::embedded
