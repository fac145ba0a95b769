#pragma once

#include "backends/clang/rule.hpp"

namespace clport {

/// Who calls whom among the user's functions, each named by its definition. A function is read when first asked about.
class CallGraph {
public:
    struct Uses {
        /// Calls of functions that have a body.
        std::vector<const clang::CallExpr*> calls;
        /// Variables in __constant or __local memory.
        std::vector<const clang::VarDecl*> variables;
        /// Calls of the user's functions that have none.
        std::vector<const clang::CallExpr*> bodiless_calls;
    };

    explicit CallGraph(Lint& lint) : ast_(lint.ast()) {}

    const Uses& uses_of(const clang::FunctionDecl& function);

    /// The function, and all that it calls at any depth.
    std::vector<const clang::FunctionDecl*> reach_of(const clang::FunctionDecl& function);

    /// The variables in `space` that are used in the reach of `function`.
    std::vector<const clang::VarDecl*> variables_of(const clang::FunctionDecl& function, clang::LangAS space);

    /// What the calls in the program pass for a parameter.
    std::vector<const clang::Expr*> arguments_for(const clang::ParmVarDecl& parameter);

private:
    const clang::ASTContext& ast_;
    std::map<const clang::FunctionDecl*, Uses> uses_;
};

/// The definition of the function that is called; null for a built-in, or one with no body.
const clang::FunctionDecl* definition_called(const clang::CallExpr& call);

} // namespace clport
