#pragma once

// Finds the reads of a variable that no definition reaches.

#include "backends/clang/flow/memory/parameter_uses.hpp"

namespace clport::flow {

struct FirstRead {
    const clang::VarDecl* variable;
    /// An lvalue, or a call that is given the variable's address.
    const clang::Expr* read;
    /// Where the called function reads it; else null.
    const clang::Expr* inner_read;
    /// It uses several parts of the variable, and some are set.
    bool is_partial = false;
    /// If not empty, only these edges are known to leave it unset.
    std::vector<UnsetEdge> edges;
};

class FirstReads {
public:
    explicit FirstReads(Lint& lint) : functions_(lint.shared<Functions>()) {}

    /// For each variable without an initialiser, the first read in the source that finds nothing written on any path.
    /// Failing that, the first that finds a part unset. Failing that, those that some branch leaves without a value.
    std::vector<FirstRead> of(const clang::FunctionDecl& function);

private:
    Functions& functions_;
    ParameterUses callees_{functions_};
};

} // namespace clport::flow
