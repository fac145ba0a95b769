#pragma once

// A program as the preprocessor hands it to the parser, and edits to it. Editing tokens reaches into macros, and keeps
// every location.

#include "support/text.hpp"

#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>

#include <map>
#include <optional>

namespace clang {
class Preprocessor;
class SourceManager;
} // namespace clang

namespace clport {

/// Indices of tokens, without `end`.
struct TokenRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool holds(std::size_t index) const { return begin <= index && index < end; }
};

/// A part of a function's body that holds no control flow: an expression or a declaration.
struct Clause {
    TokenRange tokens;
    /// It is a whole statement, and not a condition, a part of a `for` or what is returned.
    bool is_statement = false;
};

class Tokens {
public:
    /// Reads the preprocessor to its end.
    explicit Tokens(clang::Preprocessor& preprocessor);

    std::size_t size() const { return tokens_.size(); }
    /// The end of the file for an index outside, so that neighbours need no test.
    const clang::Token& operator[](std::size_t index) const { return tokens_[std::min(index, size() - 1)]; }
    /// Empty for a token that is no identifier.
    std::string_view name(std::size_t index) const;
    /// The token at a location, or else the last before it.
    std::size_t index_of(clang::SourceLocation location) const;

    /// The bracket that closes the one at `open`; `size()` if none does.
    std::size_t closing(std::size_t open) const;
    /// The first token of the range, outside any brackets in it, that is wanted; else its end.
    std::size_t find_outermost(TokenRange range, llvm::function_ref<bool(const clang::Token&)> is_wanted) const;
    std::size_t find_outermost(TokenRange range, clang::tok::TokenKind kind) const;
    std::vector<Clause> clauses(TokenRange body) const;

private:
    const clang::SourceManager& sources_;
    std::vector<clang::Token> tokens_;
    llvm::DenseMap<clang::SourceLocation, std::size_t> indices_;
};

/// New words are identifiers or one of `( ) , & ;`, and take the location of the token that they replace or follow.
class TokenEdits {
public:
    void replace(TokenRange range, Strings words);
    void add_after(std::size_t index, const Strings& words) { append(added_[index], words); }
    bool is_replaced(std::size_t index) const { return replaced_.contains(index); }

    /// Has the preprocessor give the edited tokens next.
    void play(const Tokens& tokens, clang::Preprocessor& preprocessor) const;

private:
    std::map<std::size_t, Strings> replaced_;
    std::map<std::size_t, Strings> added_;
};

} // namespace clport
