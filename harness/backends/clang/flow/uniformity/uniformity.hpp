#pragma once

// Which values are the same for all work-items of a group, and so which calls all of them make.
//
// A forward analysis on the control-flow graph, for each byte of each private variable. A value differs if it comes
// from an id or an atomic, if it is loaded from an address that differs, or if it is assigned under a branch that
// differs. A called function is analysed once for each pattern of differing arguments. Where that finds a fault, a
// second and slower run lets Formulas clear the values in which ids cancel.

#include "backends/clang/flow/memory/addresses.hpp"
#include "backends/clang/flow/uniformity/polynomials.hpp"

#include <llvm/ADT/MapVector.h>

#include <list>
#include <map>

namespace clport::flow {

/// A branch that work-items take differently, with the calls under it that need the whole group; or one such call whose
/// arguments differ.
struct Divergence {
    /// Null for a call's argument.
    const clang::Stmt* branch;
    const clang::Expr* differing;
    /// Barriers and the like, or calls of functions that hold one, in the order of the source.
    std::vector<const clang::CallExpr*> calls;
};

/// For one kernel.
class Uniformity {
public:
    Uniformity(Functions& functions, const clang::FunctionDecl& kernel, Scope scope);

    /// By what differs.
    const llvm::MapVector<const clang::Expr*, Divergence>& divergences() const { return divergences_; }

private:
    /// The bytes that differ, of one argument and of the private memory that it points to.
    struct Argument {
        Bytes value;
        std::optional<Bytes> pointee;
        Components formulas;

        bool operator==(const Argument&) const = default;
    };

    struct Summary {
        Bytes result;
        /// For each parameter, the bytes behind it that may be written, and those that differ afterwards.
        std::vector<Bytes> written;
        std::vector<Bytes> differing;
    };

    class Pass;

    const Summary& summary(const clang::FunctionDecl& function, std::vector<Argument> arguments);

    Functions& functions_;
    WorkGroup group_;
    bool uses_formulas_ = false;
    /// What differs in the first run. Formulas start from this, to save a turn for each step of a long computation.
    llvm::DenseSet<const clang::Expr*> suspects_;
    std::map<const clang::FunctionDecl*, std::list<std::pair<std::vector<Argument>, Summary>>> summaries_;
    llvm::MapVector<const clang::Expr*, Divergence> divergences_;
};

} // namespace clport::flow
