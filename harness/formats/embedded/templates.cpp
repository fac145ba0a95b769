#include "formats/embedded/templates.hpp"

#include "formats/embedded/tokens.hpp"
#include "formats/source/c_tokens.hpp"
#include "support/text.hpp"

namespace clport::embedded {
namespace {

constexpr std::size_t no_field = std::string_view::npos;

/// Copies `text`, but for the fields that `rewrite` takes. That is given the rest of the text at each of the `marks`,
/// and returns how much of it it has dealt with, or 0.
template <class Rewrite>
MappedText rewritten(const MappedText& text, std::string_view marks, Rewrite rewrite) {
    MappedText result;
    const std::string stops = std::string(marks) + hole_start;
    for (std::size_t at = 0; at < text.text.size();) {
        const std::size_t mark = text.text.find_first_of(stops, at);
        result.add(text, at, mark);
        if (mark == no_field)
            break;
        const bool is_hole = text.text[mark] == hole_start;
        const std::size_t taken = is_hole ? 0 : rewrite(std::string_view(text.text).substr(mark), result);
        at = is_hole ? std::min(text.text.find(hole_end, mark), text.text.size()) + 1
                     : mark + std::max<std::size_t>(taken, 1);
        if (taken == 0)
            result.add(text, mark, at);
    }
    return result;
}

void add_argument(const Argument& argument, char conversion, Origin origin, MappedText& to) {
    const bool is_integer = contains("diu", {&conversion, 1});
    const bool is_real = contains("fFeEgGa", {&conversion, 1});
    const bool has_point = argument.text && contains(argument.text->text, ".");
    if (argument.text && !(is_integer && has_point) && !(is_real && !has_point) && conversion != 'x')
        to.add(placed_if_word(*argument.text, origin));
    else
        to.add_hole(is_integer ? HoleKind::integer : is_real ? HoleKind::real : HoleKind::value, argument.name, origin);
}

/// The offset of the letter that ends a field such as "%-8.3lf" or "%(name)s".
std::size_t percent_field_end(std::string_view rest) {
    const std::size_t key_end = rest.starts_with("%(") ? rest.find(')') : 0;
    const std::size_t end = key_end == no_field ? no_field : rest.find_first_not_of("#0123456789.+-lhzL$", key_end + 1);
    return end != no_field && contains("diuxXfFeEgGasrc", rest.substr(end, 1)) ? end : no_field;
}

/// The offset of the brace that closes the one at the start.
std::size_t closing_brace(std::string_view rest) {
    int depth = 0;
    for (std::size_t at = 0; at < rest.size(); ++at) {
        depth += rest[at] == '{' ? 1 : rest[at] == '}' ? -1 : 0;
        if (depth == 0)
            return at;
    }
    return no_field;
}

std::size_t name_length(std::string_view text) {
    return std::ranges::find_if_not(text, is_identifier_character) - text.begin();
}

/// Adds the hole for a statement such as "if x:" or "endfor". False if it is none.
bool add_control(std::string_view statement, Origin origin, MappedText& to) {
    statement = trim(statement);
    const std::string_view word = statement.substr(0, name_length(statement));
    const std::string_view name = statement.substr(0, statement.rfind(':'));
    if (is_among(word, "if for while"))
        to.add_hole(HoleKind::branch, name, origin);
    else if (word == "elif")
        to.add_hole(HoleKind::next_branch, name.substr(2), origin);
    else if (word == "else")
        to.add_hole(HoleKind::last_branch, "", origin);
    else if (is_among(word, "endif endfor endwhile"))
        to.add_hole(HoleKind::end, "", origin);
    else
        return false;
    return true;
}

/// The marks that the text has outside its comments and strings.
struct TemplateSigns {
    bool has_fields = false;
    bool has_percent_fields = false;
    bool has_brace_fields = false;
    bool has_double_braces = false;
};

/// Whether the directive's words are for people or for an assembler, and so need not be C.
bool is_free_text(const Tokens& directive) {
    return directive.empty() || is_among(directive[0].text, "error warning include") ||
           (directive[0].is("pragma") && directive.size() > 1 && directive[1].is("message")) ||
           std::ranges::any_of(directive, [](const Token& token) { return is_among(token.text, "asm __asm __asm__"); });
}

/// Whether what stands between "{{" and "}}" is one expression that starts with a name, as no nested initialiser is.
bool is_jinja_field(std::string_view inside) {
    const Tokens tokens = tokenise(inside);
    int depth = 0;
    for (const Token& token : tokens) {
        depth += token.opens() ? 1 : token.closes() ? -1 : 0;
        if (depth < 0 || (depth == 0 && token.is(",")))
            return false;
    }
    return !tokens.empty() && (tokens[0].is_name() || tokens[0].is("("));
}

void note_signs(const Tokens& tokens, std::string_view text, TemplateSigns& signs) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.kind == TokenKind::directive) {
            if (const Tokens parts = directive_tokens(token); !is_free_text(parts))
                note_signs(parts, text, signs);
        }
        if (token.kind != TokenKind::punctuation)
            continue;
        const std::string_view rest(token.text.begin(), text.end());
        const Token before = at > 0 ? tokens[at - 1] : Token{.text = ";"};
        const auto is_next = [&](std::size_t ahead, std::string_view spelling) {
            return at + ahead < tokens.size() && tokens[at + ahead].is(spelling);
        };
        const std::size_t name = name_length(rest.substr(1));
        signs.has_fields = signs.has_fields || rest.starts_with("${") || (token.is("$") && name > 0) ||
                           rest.starts_with("{%") || (token.is("@") && name > 0 && is_next(2, "@")) ||
                           (token.is("%") && (is_next(1, "endif") || is_next(1, "endfor")));
        if (const std::size_t end = token.is("%") ? percent_field_end(rest) : no_field; end != no_field) {
            const bool follows_operand =
                (before.kind != TokenKind::punctuation || is_among(before.text, ") ] ++ --")) &&
                !is_among(before.text, "typedef const global __global void return") &&
                !(at == 2 && tokens[0].is("define"));
            const bool is_keyed = rest[1] == '(' && rest.substr(0, end).find_first_of(" +-") == no_field &&
                                  name_length(rest.substr(2)) + 3 == end;
            signs.has_percent_fields = signs.has_percent_fields || !follows_operand || is_keyed;
        }
        if (rest.starts_with("{{") && !is_among(before.text, "= , {")) {
            const std::string_view inside = rest.substr(2, rest.find("}}") - 2);
            if (inside.find_first_of(";\n") != no_field)
                signs.has_brace_fields = true;
            // After a bracket it may be a compound literal.
            else if (!before.is(")") && is_jinja_field(inside))
                signs.has_double_braces = true;
        }
    }
    // A doubled brace is valid as well. In a format string, each block has them.
    for (std::size_t at = 1; signs.has_brace_fields && at + 1 < tokens.size(); ++at) {
        if (tokens[at - 1].is(")") && tokens[at].is("{") && !tokens[at + 1].is("{") &&
            (at + 2 >= tokens.size() || !tokens[at + 2].is("}")))
            signs.has_brace_fields = false;
    }
}

TemplateSigns signs_in(std::string_view text) {
    TemplateSigns signs;
    note_signs(without_disabled_code(tokenise(text)), text, signs);
    return signs;
}

/// Whether the bytes hold what could be a sign. Few kernel files do, and tokens take long.
bool has_marks(std::string_view text) {
    const auto has = [&](char mark, const auto& starts_field) {
        for (std::size_t at = text.find(mark); at != no_field; at = text.find(mark, at + 1)) {
            if (starts_field(text.substr(at)))
                return true;
        }
        return false;
    };
    return contains(text, "$") || contains(text, "{{") || contains(text, "{%") ||
           has('@',
               [](std::string_view rest) { return rest.substr(1 + name_length(rest.substr(1))).starts_with('@'); }) ||
           has('%', [](std::string_view rest) {
               return percent_field_end(rest) != no_field || trim(rest.substr(1)).starts_with("end");
           });
}

std::string without_comments(std::string_view text) {
    std::string code(text);
    for (const CToken& token : c_tokens(text)) {
        if (token.kind == CToken::Kind::comment)
            code.replace(token.text.data() - text.data(), token.text.size(), token.text.size(), ' ');
    }
    return code;
}

/// The length of the field or statement of a template at the start of `rest`, whose hole is added; else 0.
std::size_t take_template_field(std::string_view rest, Origin origin, bool has_double_braces, MappedText& to) {
    const auto past = [&](std::string_view end) {
        return contains(rest, end) ? rest.find(end) + end.size() : std::size_t{0};
    };
    const auto value = [&](std::string_view name, std::size_t length) {
        to.add_hole(HoleKind::value, name, origin);
        return length;
    };
    const std::size_t name = name_length(rest.substr(1));
    const std::size_t last = to.text.find_last_not_of(" \t");
    const bool starts_line = last == no_field || to.text[last] == '\n' || to.text[last] == '\r';
    const auto line = [&] { return rest.substr(0, rest.find_first_of("\r\n")); };
    if (const std::size_t end = rest.starts_with("${") ? closing_brace(rest.substr(1)) : no_field; end != no_field)
        return value(rest.substr(2, end - 1), end + 2);
    if (rest[0] == '$' && name > 0)
        return value(rest.substr(1, name), name + 1);
    if (rest[0] == '@' && name > 0 && rest.substr(name + 1, 1) == "@")
        return value(rest.substr(1, name), name + 2);
    if (has_double_braces && rest.starts_with("{{") && !contains(rest.substr(0, past("}}")), "\n") && past("}}") > 0)
        return value(rest.substr(2, past("}}") - 4), past("}}"));
    if (rest.starts_with("{%") && past("%}") > 4) {
        add_control(replace_all(std::string(rest.substr(2, past("%}") - 4)), "-", " "), origin, to);
        return past("%}");
    }
    if (rest.starts_with("<%"))
        return past(rest.starts_with("<%def") ? "</%def>" : "%>");
    if (starts_line && (rest.starts_with("## ") || (rest[0] == '%' && add_control(line().substr(1), origin, to))))
        return line().size();
    return 0;
}

} // namespace

MappedText with_percent_fields(const MappedText& format, const ArgumentFinder& find) {
    int count = 0;
    return rewritten(format, "%", [&](std::string_view rest, MappedText& to) -> std::size_t {
        if (rest.starts_with("%%")) {
            to.add("%", format.origin_of(rest));
            return 2;
        }
        if (rest.starts_with("%n")) {
            to.add("\n", format.origin_of(rest));
            return 2;
        }
        const std::size_t end = percent_field_end(rest);
        if (end == no_field)
            return 0;
        const std::string key =
            rest[1] == '(' ? std::string(rest.substr(2, rest.find(')') - 2)) : std::to_string(count++);
        add_argument(find(key), rest[end], format.origin_of(rest), to);
        return end + 1;
    });
}

MappedText with_brace_fields(const MappedText& format, const ArgumentFinder& find) {
    int count = 0;
    return rewritten(format, "{}", [&](std::string_view rest, MappedText& to) -> std::size_t {
        if (rest.starts_with("{{") || rest.starts_with("}}")) {
            to.add(rest.substr(0, 1), format.origin_of(rest));
            return 2;
        }
        const std::size_t end = rest[0] == '{' ? closing_brace(rest) : no_field;
        if (end == no_field)
            return 0;
        const std::string_view field = rest.substr(1, end - 1);
        const std::size_t colon = field.find_first_of("([{") == no_field ? field.find_first_of(":!") : no_field;
        const std::string key(trim(field.substr(0, colon)));
        add_argument(find(key.empty() ? std::to_string(count++) : key), colon == no_field ? 's' : field.back(),
                     format.origin_of(rest), to);
        return end + 1;
    });
}

MappedText with_replacement(const MappedText& text, std::string_view from, const Argument& to) {
    return rewritten(text, from.substr(0, 1), [&](std::string_view rest, MappedText& result) -> std::size_t {
        if (!rest.starts_with(from))
            return 0;
        add_argument(to, 's', text.origin_of(rest), result);
        return from.size();
    });
}

bool may_be_template(std::string_view text) {
    const TemplateSigns signs = has_marks(text) && has_marks(without_comments(text)) ? signs_in(text) : TemplateSigns();
    return signs.has_fields || signs.has_percent_fields || signs.has_double_braces || signs.has_brace_fields;
}

MappedText with_template_holes(const MappedText& text) {
    const TemplateSigns signs = signs_in(text.text);
    const ArgumentFinder unknown = [](const std::string& key) { return Argument{key}; };
    if (signs.has_fields || signs.has_double_braces) {
        const bool takes_braces = signs.has_double_braces || contains(text.text, "{%");
        return rewritten(text, "$@{<%#", [&](std::string_view rest, MappedText& to) {
            return take_template_field(rest, text.origin_of(rest), takes_braces, to);
        });
    }
    if (signs.has_percent_fields)
        return with_percent_fields(text, unknown);
    return signs.has_brace_fields ? with_brace_fields(text, unknown) : text;
}

} // namespace clport::embedded
