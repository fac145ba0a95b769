#pragma once

// Finds the reads of a variable that no definition reaches.

#include "backends/clang/flow/memory/addresses.hpp"

#include <map>

namespace clport::flow {

struct FirstRead {
    const clang::VarDecl* variable;
    /// An lvalue, or a call that is given the variable's address.
    const clang::Expr* read;
    /// Where the called function reads it; else null.
    const clang::Expr* inner_read;
};

class FirstReads {
public:
    explicit FirstReads(Lint& lint) : functions_(lint.shared<Functions>()) {}

    /// For each variable without an initialiser, the first read in the source that finds nothing written on any path.
    std::vector<FirstRead> of(const clang::FunctionDecl& function);

    /// A function's summary for the memory behind one of its parameters.
    struct Use {
        /// A read that comes before any write; null if there is none.
        const clang::Expr* first_read = nullptr;
        /// It may write before it has read.
        bool initialises = true;
    };

private:
    class Search;

    bool is_small(const clang::FunctionDecl& function);
    Use use_of(const clang::FunctionDecl& function, unsigned parameter);
    /// Whether a function reads the value of a parameter, and does not just overwrite it.
    bool reads_value(const clang::FunctionDecl& function, unsigned parameter);

    Functions& functions_;
    std::map<const clang::ParmVarDecl*, Use> uses_;
    std::map<const clang::ParmVarDecl*, bool> reads_values_;
};

} // namespace clport::flow
