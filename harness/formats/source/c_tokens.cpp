#include "formats/source/c_tokens.hpp"

#include <algorithm>

namespace clport {
namespace {

bool is_name_character(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

class CLexer {
public:
    explicit CLexer(std::string_view text) : text_(text) {}

    std::vector<CToken> run() {
        std::vector<CToken> tokens;
        tokens.reserve(text_.size() / 4);
        bool is_line_empty = true;
        bool is_in_directive = false;
        while (at_ < text_.size()) {
            if (skip_line_end()) {
                is_line_empty = true;
                is_in_directive = false;
            } else if (const char c = text_[at_]; c == ' ' || c == '\t' || c == '\f' || c == '\v') {
                ++at_;
            } else if (!skip_splice()) {
                const std::size_t start = at_;
                const int line = line_;
                const CToken::Kind kind = read_token();
                const bool starts_directive = c == '#' && is_line_empty;
                is_in_directive |= starts_directive;
                is_line_empty &= kind == CToken::Kind::comment;
                tokens.push_back({text_.substr(start, at_ - start), kind, line, starts_directive, is_in_directive});
            }
        }
        return tokens;
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    bool is_at_line_end() const { return at_ >= text_.size() || text_[at_] == '\n' || text_[at_] == '\r'; }

    bool skip_line_end() {
        if (at_ >= text_.size() || !is_at_line_end())
            return false;
        at_ += text_[at_] == '\r' && peek(1) == '\n' ? 2 : 1;
        ++line_;
        return true;
    }

    /// Compilers forgive blanks between the backslash and the line's end.
    bool skip_splice() {
        if (peek() != '\\')
            return false;
        const std::size_t start = at_;
        at_ = std::min(text_.find_first_not_of(" \t", at_ + 1), text_.size());
        if (skip_line_end())
            return true;
        at_ = start;
        return false;
    }

    CToken::Kind read_token() {
        const char c = text_[at_++];
        if (is_name_character(c)) {
            const bool is_number = c <= '9';
            while (is_name_character(peek()) || (is_number && peek() == '.'))
                ++at_;
            return is_number ? CToken::Kind::number : CToken::Kind::name;
        }
        if (c == '"' || c == '\'') {
            read_literal(c);
            return CToken::Kind::literal;
        }
        if (c == '/' && (peek() == '/' || peek() == '*')) {
            read_comment(text_[at_++] == '*');
            return CToken::Kind::comment;
        }
        if ((c == '&' || c == '|' || c == '#') && peek() == c)
            ++at_;
        return CToken::Kind::punctuation;
    }

    /// A quote that is not closed, as in the prose under `#if 0`, ends with its line.
    void read_literal(char quote) {
        while (!is_at_line_end()) {
            if (skip_splice())
                continue;
            const char c = text_[at_++];
            if (c == quote)
                return;
            if (c == '\\' && !is_at_line_end())
                ++at_;
        }
    }

    void read_comment(bool is_block) {
        while (is_block ? at_ < text_.size() : !is_at_line_end()) {
            if (is_block && peek() == '*' && peek(1) == '/') {
                at_ += 2;
                return;
            }
            if (!skip_splice() && !skip_line_end())
                ++at_;
        }
    }

    std::string_view text_;
    std::size_t at_ = 0;
    int line_ = 1;
};

} // namespace

std::vector<CToken> c_tokens(std::string_view text) {
    return CLexer(text).run();
}

} // namespace clport
