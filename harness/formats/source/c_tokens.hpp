#pragma once

// The lexer for what reads every kernel file in each run, or at each keystroke. That of embedded/ also knows other
// languages and templates' holes, has no comments or lines, and takes three times as long.

#include <string_view>
#include <vector>

namespace clport {

struct CToken {
    enum class Kind { name, number, literal, punctuation, comment };

    std::string_view text;
    Kind kind = Kind::punctuation;
    int line = 0;
    /// It is the `#` that starts a directive.
    bool starts_directive = false;
    /// It is that `#`, or follows it on the same logical line.
    bool is_in_directive = false;
};

/// The tokens of C source as it is written, with no preprocessing. Punctuation comes one character at a time, but for
/// `&&`, `||` and `##`. They point into `text`.
std::vector<CToken> c_tokens(std::string_view text);

} // namespace clport
