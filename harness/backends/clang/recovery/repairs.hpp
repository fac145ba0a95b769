#pragma once

// Chooses the edits that make a function's body valid. Each keeps as much as it can: a wrong name becomes a stand-in,
// then the right side of its assignment does, and only then the whole clause.

#include "backends/clang/parsing/parse.hpp"
#include "backends/clang/recovery/stand_ins.hpp"
#include "backends/clang/recovery/tokens.hpp"

#include <set>

namespace clport {

/// A token at which Clang reported an error, or silently dropped code.
struct Defect {
    enum class Kind {
        /// It is not declared, its declaration is invalid, or no overload fits.
        name,
        /// A storage class that the language version lacks.
        specifier,
        /// It should be followed by a semicolon.
        semicolon,
        other,
    };

    std::size_t token = 0;
    Kind kind = Kind::other;
};

/// One function of the latest parse.
struct DefectiveBody {
    const Parse& parse;
    const clang::FunctionDecl& function;
    /// Between the braces.
    TokenRange tokens;
    std::vector<Defect> defects;
};

/// What has been done so far. The tokens are the same in every parse, so it is kept by their indices.
struct Repairs {
    enum class Step { lengths, value, no_initialiser, clause, specifier, semicolon };

    TokenEdits edits;
    /// Standard functions that the target lacks. The flow analyses know them by name.
    Strings declared_functions;
    /// The names that a stand-in has replaced.
    std::set<std::size_t> unknown_names;
    /// The first token of each stretch of code that a stand-in has replaced.
    std::set<std::size_t> left_out;
    std::set<std::pair<std::size_t, Step>> steps_taken;

    /// Each of these returns whether it changed anything.
    bool replace_type(const Tokens& tokens, std::size_t from, std::string_view name);
    bool repair(const Tokens& tokens, const DefectiveBody& body);
};

/// Whether the name stands where only a type can.
bool stands_for_type(const Tokens& tokens, std::size_t index);

} // namespace clport
