#pragma once

// A piece or a header, taken apart as far as tokens allow: its directives, its clauses and what they declare.

#include "formats/embedded/mapped_text.hpp"
#include "formats/embedded/tokens.hpp"
#include "support/text.hpp"

namespace clport::guess {

using embedded::Token;
using embedded::TokenKind;
using embedded::Tokens;

/// In place of the index of a branch, for what stands under no #if.
inline constexpr int no_branch = -1;

struct Directive {
    std::string_view name;
    /// What follows the name.
    Tokens operands;
    /// The #if, #elif or #else that it stands under.
    int parent = no_branch;
    /// Of an #elif or #else: the branch before it.
    int previous = no_branch;

    bool starts_branch() const { return name.starts_with("if") || name == "elif" || name == "else"; }
};

/// A statement, a parameter, the head of a block or a directive.
struct Clause {
    /// In `words`.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// Counts the functions from 1; 0 outside them.
    int function = 0;
    int branch = no_branch;
    bool is_condition = false;
    /// The names that it declares or assigns to.
    std::vector<std::string_view> targets;
};

struct Declaration {
    enum class Kind { macro, function, global, local };

    std::string_view name;
    Kind kind;
    int branch;
    int function;
};

struct Unit {
    Unit(std::string file_name, embedded::MappedText content);
    Unit(const Unit&) = delete;
    Unit& operator=(const Unit&) = delete;

    Place place_of(std::string_view part) const;
    bool mentions(std::string_view name) const;

    std::string file;
    embedded::MappedText text;
    /// All tokens, with those of each directive in its place, between two line ends.
    Tokens words;
    std::vector<Directive> directives;
    std::vector<Clause> clauses;
    std::vector<Declaration> declarations;
};

bool is_type_word(std::string_view word);
/// An address space, `const` and their like.
bool is_qualifier(std::string_view word);
bool is_statement_word(std::string_view word);

} // namespace clport::guess
