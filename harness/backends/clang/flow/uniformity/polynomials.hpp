#pragma once

// Symbolic evaluation of a function's integers and pointers, to prove uniform some that depend on ids, such as
// `get_global_id(0) & ~(get_local_size(0) - 1)` and the exit test of a strided loop with a uniform trip count.
//
// A forward data-flow analysis. What it cannot express becomes a symbol, and the uniformity pass says which of those
// vary.

#include "backends/clang/flow/uniformity/work_group.hpp"

#include <functional>

namespace clport::flow {

/// One polynomial for a scalar, one for each component of a vector, and none where nothing is known.
using Components = std::vector<Polynomial>;

class Polynomials {
public:
    struct Context {
        Functions& functions;
        const WorkGroup& group;
        /// Whether the uniformity pass takes an expression to vary.
        std::function<bool(const clang::Expr&)> varies;
        /// Whether a block is in a divergent region.
        std::function<bool(const clang::CFGBlock&)> is_divergent;
        /// Of the calls that are being followed.
        int depth = 0;
    };

    Polynomials(Context context, const clang::FunctionDecl& function, const clang::CFG& graph,
                const std::vector<Components>& arguments);

    Components of(const clang::Expr& expression) const { return values_.lookup(expression.IgnoreParens()); }
    /// Whether its polynomial proves an expression uniform.
    bool is_uniform(const clang::Expr& expression) const { return uniform_.contains(&expression); }

private:
    using State = std::map<const clang::VarDecl*, Components>;

    /// The key of the function's result in a State.
    static constexpr const clang::VarDecl* returned = nullptr;

    /// A value on one of two paths, and a polynomial that is 0 on that path.
    struct Alternative {
        Polynomial value;
        Polynomial zero;
    };

    static Polynomial joined(const Alternative& one, const Alternative& other, bool is_divergent, Symbol symbol);
    /// A polynomial that is 0 where the condition has this outcome; 0 itself if none is known.
    Polynomial zero_if(const clang::Expr& condition, bool outcome) const;
    Polynomial zero_on_edge(const clang::CFGBlock& from, const clang::CFGBlock& to) const;
    Components result() const;

    /// Whether it changed the state at the block's end.
    bool run_block(const clang::CFGBlock& block);
    std::optional<State> state_on_entry(const clang::CFGBlock& block) const;
    void visit(const clang::Stmt& statement);
    void assign(const clang::VarDecl* variable, const Components& value);

    Components derive(const clang::Expr& expression);
    Components load(const clang::Expr& place) const;
    Components change(const clang::Expr& statement, const clang::Expr& place);
    Components apply(const clang::UnaryOperator& unary) const;
    Components convert(const clang::CastExpr& cast) const;
    /// One of two scalars, by a uniform condition; or by their own values, if that is null.
    Components choose(const clang::Expr* condition, const clang::Expr& if_true, const clang::Expr& if_false,
                      const clang::Expr& place) const;
    Components call(const clang::CallExpr& call) const;
    Components call_function(const clang::CallExpr& call, const clang::FunctionDecl& callee) const;
    /// Applies an operator to each component. `place` names the symbols that this needs.
    Components operate(clang::BinaryOperatorKind kind, const Components& left, const Components& right,
                       const clang::Expr& place) const;
    /// An operand of `operation`, in bytes if it moves a pointer.
    Components operand(const Components& value, clang::QualType type, const clang::Expr& operation) const;

    Context context_;
    const Body& body_;
    /// By the number of the block.
    std::vector<std::optional<State>> exits_;
    llvm::DenseMap<const clang::Expr*, Components> values_;
    llvm::DenseSet<const clang::Expr*> uniform_;
    State exit_;
    State state_;
};

} // namespace clport::flow
