#pragma once

#include "formats/embedded/language.hpp"

#include <span>

namespace clport::embedded {

enum class TokenKind { name, number, string, character, punctuation, directive, line_end };

struct Token {
    TokenKind kind = TokenKind::punctuation;
    /// A view into the text. A directive is one token, with its continued lines.
    std::string_view text;
    /// Of a string: what stands between its quotes.
    std::string_view body;
    bool is_raw = false;
    /// Python's f"".
    bool is_formatted = false;

    bool is(std::string_view spelling) const { return text == spelling; }
    bool is_name() const { return kind == TokenKind::name; }
    bool opens() const { return is("(") || is("[") || is("{"); }
    bool closes() const { return is(")") || is("]") || is("}"); }
};

using Tokens = std::vector<Token>;

/// Of the backslash at the start of `rest` and the line's end that it escapes; 0 if it escapes none.
std::size_t continuation_length(std::string_view rest, const Language& language);

/// Any text gives tokens. Comments are left out. A hole for a value counts as a letter, and other holes as space.
Tokens tokenise(std::string_view text, const Language& language = kernel_language());

/// The tokens after the "#", of which the first is the directive's name.
Tokens directive_tokens(const Token& directive);

/// Without what stands under `#if 0`.
Tokens without_disabled_code(const Tokens& tokens);

/// For each bracket the index of its partner, and for any other token, or a bracket with none, its own.
std::vector<std::size_t> bracket_partners(const Tokens& tokens);

/// The text from the first token to the last.
std::string_view text_of(std::span<const Token> tokens);

} // namespace clport::embedded
