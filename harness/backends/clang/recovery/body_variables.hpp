#pragma once

// Writes the call of a stand-in that does to a function's variables all that a stretch of its code may have done.

#include "backends/clang/ast.hpp"
#include "backends/clang/recovery/tokens.hpp"

#include <set>

namespace clport {

bool is_assignment(const clang::Token& token);

/// Whether a function of this name is likely to make work-items wait for each other.
bool suggests_barrier(std::string_view name);

class BodyVariables {
public:
    /// `unknown_names` are the tokens that name nothing valid.
    BodyVariables(const Tokens& tokens, const clang::FunctionDecl& function,
                  const std::set<std::size_t>& unknown_names);

    /// The parameters and local variables, by the token of the name.
    const std::map<std::size_t, const clang::VarDecl*>& by_token() const { return variables_; }

    /// It is given `arguments`, and every variable that the code names: by its address where the code may write it.
    Strings call_for(TokenRange code, Strings arguments) const;
    /// An undefined macro may hold a barrier, and write its arguments and whatever has no value yet.
    Strings call_for_macro(TokenRange use) const;

private:
    bool is_in_scope(std::size_t declaration, std::size_t use) const;
    const clang::VarDecl* variable_named(std::size_t at, std::size_t limit) const;
    bool may_be_written(std::size_t at, clang::QualType type) const;
    std::string variable_meant(std::size_t at, std::size_t limit) const;

    const Tokens& tokens_;
    const clang::ASTContext& ast_;
    const std::set<std::size_t>& unknown_names_;
    std::map<std::size_t, const clang::VarDecl*> variables_;
};

} // namespace clport
