#include "formats/embedded/tokens.hpp"

#include "formats/embedded/mapped_text.hpp"
#include "support/text.hpp"

#include <numeric>

namespace clport::embedded {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
/// Code that is copied from a web page has it, and Clang takes it for white space.
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

class Tokeniser {
public:
    Tokeniser(std::string_view text, const Language& language, bool starts_line)
        : text_(text), language_(language), starts_line_(starts_line) {}

    Tokens run() {
        while (at_ < text_.size()) {
            const char c = text_[at_];
            if (c == '\n' || c == '\r')
                end_line();
            else if (c == ' ' || c == '\t' || c == '\f' || c == '\v')
                ++at_;
            else if (sees(no_break_space))
                at_ += no_break_space.size();
            else if (!skip_ignored())
                read_token();
        }
        return std::move(tokens_);
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    bool sees(std::string_view part) const { return peek() == part[0] && text_.substr(at_).starts_with(part); }
    bool sees_line_end() const { return at_ >= text_.size() || peek() == '\n' || peek() == '\r'; }

    void skip_past(std::string_view end) {
        const std::size_t found = text_.find(end, at_);
        at_ = found == nowhere ? text_.size() : found + end.size();
    }

    void end_line() {
        if (language_.has_line_ends && depth_ == 0 && !starts_line_)
            tokens_.push_back({TokenKind::line_end, text_.substr(at_, 1)});
        starts_line_ = true;
        ++at_;
    }

    bool skip_continuation() {
        const std::size_t length = peek() == '\\' ? continuation_length(text_.substr(at_), language_) : 0;
        at_ += length;
        return length > 0;
    }

    bool skip_ignored() {
        if (peek() == hole_start && !is_value_hole(peek(1))) {
            skip_past({&hole_end, 1});
        } else if (sees(language_.line_comment)) {
            while (!sees_line_end())
                at_ += language_.has_directives && skip_continuation() ? 0 : 1;
        } else if (language_.has_block_comments && sees("/*")) {
            at_ += 2;
            for (int open = 1; open > 0 && at_ < text_.size();) {
                const int change = sees("*/") ? -1 : language_.nests_comments && sees("/*") ? 1 : 0;
                open += change;
                at_ += change == 0 ? 1 : 2;
            }
        } else {
            return skip_continuation();
        }
        return true;
    }

    void read_token() {
        const std::size_t start = at_;
        Token token;
        if (peek() == '#' && starts_line_ && language_.has_directives) {
            token.kind = TokenKind::directive;
            skip_directive();
        } else if (read_string(token)) {
            token.kind = TokenKind::string;
        } else if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
            token.kind = TokenKind::number;
            skip_word(true);
        } else if (sees_letter()) {
            token.kind = TokenKind::name;
            skip_word(false);
        } else if (skip_character()) {
            token.kind = TokenKind::character;
        } else {
            const bool is_pair = contains("+-<>=!&|:#*/%^", text_.substr(at_, 1)) &&
                                 is_among(text_.substr(at_, 2), "+= -= *= /= %= ^= |= &= << >> <= >= == != && || :: -> "
                                                                "++ -- ## =>");
            at_ += is_pair ? 2 : 1;
        }
        at_ = std::min(at_, text_.size());
        token.text = text_.substr(start, at_ - start);
        depth_ = std::max(0, depth_ + (token.opens() ? 1 : token.closes() ? -1 : 0));
        starts_line_ = false;
        tokens_.push_back(token);
    }

    bool sees_letter() const {
        return is_identifier_character(peek()) || (peek() == hole_start && is_value_hole(peek(1)));
    }

    void skip_word(bool is_number) {
        for (;;) {
            const bool is_sign =
                is_number && (peek() == '+' || peek() == '-') && contains("eEpP", {&text_[at_ - 1], 1});
            if (peek() == hole_start && sees_letter())
                skip_past({&hole_end, 1});
            else if (sees_letter() || is_sign ||
                     (is_number && (peek() == '.' || (peek() == '\'' && is_digit(peek(1))))))
                ++at_;
            else
                return;
        }
    }

    void skip_directive() {
        for (Token ignored; !sees_line_end();) {
            if (sees_letter() && !read_string(ignored))
                skip_word(false);
            else if (!sees_line_end() && !skip_ignored() && !read_string(ignored) && !skip_character())
                ++at_;
        }
    }

    /// Rust's lifetimes and the apostrophes of prose are no characters.
    bool skip_character() {
        if (peek() != '\'')
            return false;
        const std::size_t close = peek(1) == '\\' ? text_.substr(at_, 12).find('\'', 3) : peek(2) == '\'' ? 2 : nowhere;
        if (close != nowhere)
            at_ += close + 1;
        return close != nowhere;
    }

    bool read_string(Token& token) {
        std::size_t letters = 0;
        while (letters < 3 && peek(letters) != '\0' && language_.prefix_letters.find(peek(letters)) != nowhere)
            ++letters;
        if (const char next = peek(letters); next != '"' && next != '\'' && next != '#')
            return false;
        const std::string prefix = lower(text_.substr(at_, letters));
        const bool is_raw = contains(prefix, "r");
        if (is_raw && language_.raw_strings != RawStrings::lettered)
            return read_raw_string(token, at_ + letters);
        for (const Quote& quote : language_.quotes) {
            if (!text_.substr(at_ + letters).starts_with(quote.mark))
                continue;
            const std::size_t start = at_ += letters + quote.mark.size();
            while (at_ < text_.size() && !sees(quote.mark) && (quote.spans_lines || !sees_line_end()))
                at_ += skip_continuation() ? 0 : peek() == '\\' ? 2 : 1;
            at_ = std::min(at_, text_.size());
            token = {.body = text_.substr(start, at_ - start), .is_raw = is_raw, .is_formatted = contains(prefix, "f")};
            at_ += sees(quote.mark) ? quote.mark.size() : 0;
            return true;
        }
        return false;
    }

    bool read_raw_string(Token& token, std::size_t from) {
        constexpr std::size_t longest_opening = 18;
        const std::string_view opening = text_.substr(from, longest_opening);
        const bool is_tagged = language_.raw_strings == RawStrings::tagged;
        const std::size_t last = is_tagged ? opening.find('(') : opening.find_first_not_of('#');
        if (last == nowhere || opening[is_tagged ? 0 : last] != '"')
            return false;
        std::string closing = is_tagged ? ")" : "\"";
        closing += is_tagged ? opening.substr(1, last - 1) : opening.substr(0, last);
        closing += is_tagged ? "\"" : "";
        const std::size_t start = from + last + 1;
        const std::size_t end = std::min(text_.find(closing, start), text_.size());
        token = {.body = text_.substr(start, end - start), .is_raw = true};
        at_ = std::min(end + closing.size(), text_.size());
        return true;
    }

    std::string_view text_;
    const Language& language_;
    bool starts_line_;
    std::size_t at_ = 0;
    int depth_ = 0;
    Tokens tokens_;
};

} // namespace

std::size_t continuation_length(std::string_view rest, const Language& language) {
    // C compilers forgive blanks before the line's end.
    const std::size_t end = language.has_directives ? rest.find_first_not_of(" \t", 1) : 1;
    if (end >= rest.size() || (rest[end] != '\n' && rest[end] != '\r'))
        return 0;
    return end + (rest.substr(end).starts_with("\r\n") ? 2 : 1);
}

Tokens tokenise(std::string_view text, const Language& language) {
    return Tokeniser(text, language, true).run();
}

Tokens directive_tokens(const Token& directive) {
    return Tokeniser(directive.text.substr(1), c_language(), false).run();
}

Tokens without_disabled_code(const Tokens& tokens) {
    Tokens kept;
    kept.reserve(tokens.size());
    // For each open conditional, whether it began as `#if 0`.
    std::vector<bool> open;
    std::size_t disabled_at = 0;
    for (const Token& token : tokens) {
        const Tokens parts = token.kind == TokenKind::directive ? directive_tokens(token) : Tokens();
        const std::string_view name = parts.empty() ? "" : parts[0].text;
        bool is_kept = disabled_at == 0;
        if (name.starts_with("if")) {
            open.push_back(name == "if" && parts.size() == 2 && parts[1].is("0"));
            if (open.back() && disabled_at == 0)
                disabled_at = open.size();
            is_kept = disabled_at == 0;
        } else if (!open.empty() && (name.starts_with("el") || name == "endif")) {
            is_kept = is_kept && !open.back();
            if (disabled_at == open.size())
                disabled_at = 0;
            if (name == "endif")
                open.pop_back();
        }
        if (is_kept)
            kept.push_back(token);
    }
    return kept;
}

std::vector<std::size_t> bracket_partners(const Tokens& tokens) {
    std::vector<std::size_t> partners(tokens.size());
    std::iota(partners.begin(), partners.end(), 0);
    std::vector<std::size_t> open;
    const auto close = [&](std::size_t index) {
        partners[index] = open.back();
        partners[open.back()] = index;
        open.pop_back();
    };
    // Round brackets come first, since a macro's argument may hold any braces.
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index].is("("))
            open.push_back(index);
        else if (tokens[index].is(")") && !open.empty())
            close(index);
    }
    open.clear();
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (token.opens() && (!token.is("(") || partners[index] > index)) {
            open.push_back(index);
        } else if (token.is(")") && partners[index] < index) {
            while (!open.empty() && open.back() >= partners[index])
                open.pop_back();
        } else if (token.closes() && !token.is(")") && !open.empty() &&
                   tokens[open.back()].is(token.is("]") ? "[" : "{")) {
            close(index);
        }
    }
    return partners;
}

std::string_view text_of(std::span<const Token> tokens) {
    return tokens.empty() ? std::string_view()
                          : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

} // namespace clport::embedded
