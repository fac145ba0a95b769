#pragma once

// Uniformity analysis: which values are the same for all work-items of a group, and so which calls are convergent.
//
// A forward data-flow analysis, for each byte of each private variable. A value varies if it comes from an id or an
// atomic, is loaded from a varying address, or is assigned in a divergent region. A callee is summarised once for each
// pattern of varying arguments. Where that finds a fault, a second and slower pass lets Polynomials prove uniform the
// values in which ids cancel.

#include "backends/clang/flow/memory/addresses.hpp"
#include "backends/clang/flow/uniformity/polynomials.hpp"

#include <llvm/ADT/MapVector.h>

#include <list>
#include <map>

namespace clport::flow {

/// A divergent branch, with the calls in its region that must be convergent; or one such call with a varying argument.
struct Divergence {
    /// Null for a call's argument.
    const clang::Stmt* branch;
    const clang::Expr* varying;
    /// Barriers and the like, or calls of functions that hold one, in the order of the source.
    std::vector<const clang::CallExpr*> calls;
};

/// For one kernel.
class Uniformity {
public:
    Uniformity(Functions& functions, const clang::FunctionDecl& kernel, Scope scope);

    /// By the varying expression.
    const llvm::MapVector<const clang::Expr*, Divergence>& divergences() const { return divergences_; }

private:
    /// The varying bytes of one argument, and of the private memory that it points to.
    struct Argument {
        Bytes value;
        std::optional<Bytes> pointee;
        Components polynomials;

        bool operator==(const Argument&) const = default;
    };

    struct Summary {
        Bytes result;
        /// For each parameter, the bytes behind it that may be written, and those that vary afterwards.
        std::vector<Bytes> written;
        std::vector<Bytes> varying;
    };

    class Pass;

    const Summary& summary(const clang::FunctionDecl& function, std::vector<Argument> arguments);

    Functions& functions_;
    WorkGroup group_;
    bool uses_polynomials_ = false;
    /// What varies in the first pass. The second starts from this, to save an alternation for each step of a
    /// computation.
    llvm::DenseSet<const clang::Expr*> varying_at_first_;
    std::map<const clang::FunctionDecl*, std::list<std::pair<std::vector<Argument>, Summary>>> summaries_;
    llvm::MapVector<const clang::Expr*, Divergence> divergences_;
};

} // namespace clport::flow
