#pragma once

#include "backends/clang/flow/uniformity/control_dependence.hpp"
#include "backends/clang/flow/uniformity/uniformity.hpp"

namespace clport::flow {

/// The analysis of one function for one pattern of arguments.
class Uniformity::Pass {
public:
    Pass(Uniformity& owner, const clang::FunctionDecl& function, clang::CFG& graph,
         const std::vector<Argument>& arguments);

    Summary run();

private:
    /// The varying bytes.
    using State = std::map<Storage, Bytes>;

    // The graph, in uniformity.cpp.
    std::vector<const clang::CFGBlock*> blocks_that_matter() const;
    /// Iterates to a fixed point. Whether anything changed.
    bool iterate(const std::vector<const clang::CFGBlock*>& blocks);
    bool is_worth_polynomials() const;
    void find_polynomials();
    /// Whether it reached a fixed point.
    bool iterate_with_polynomials(const std::vector<const clang::CFGBlock*>& blocks);
    bool is_only_for_one(const clang::CFGBlock& branch, const clang::CFGBlock& next) const;
    void run_block(const clang::CFGBlock& block);
    void judge_branch(const clang::CFGBlock& block);
    void record_divergences();
    const clang::CallExpr* group_call(const clang::Stmt& statement) const;

    // Expressions, in uniformity_values.cpp.
    void visit(const clang::Stmt& statement);
    Bytes evaluate(const clang::Expr& expression);
    Bytes value_of(const clang::Stmt* expression) const;
    Bytes any_operand(const clang::Stmt& statement) const;
    Bytes load(const clang::Expr& place);
    void store(const clang::Expr& place, Bytes value);
    void write(const Storage& storage, const Bytes& bytes, const Bytes& varying, bool is_certain);
    Bytes initialise(const clang::InitListExpr& list) const;
    void judge_arguments(const clang::CallExpr& copy);
    Bytes call_builtin(const clang::CallExpr& call);
    Bytes call(const clang::CallExpr& call, const clang::FunctionDecl& callee);
    std::optional<Address> private_target(const clang::Expr& pointer);
    bool is_private(const Storage& storage) const;

    Uniformity& owner_;
    Functions& functions_;
    const clang::FunctionDecl& function_;
    clang::CFG& graph_;
    const std::vector<Argument>& arguments_;
    Addresses addresses_;
    ControlDependence dependence_;
    std::optional<Polynomials> polynomials_;

    /// By the block's number: the state on entry, and whether the block is in a divergent region.
    std::vector<std::optional<State>> entries_;
    std::vector<bool> is_divergent_;
    llvm::MapVector<const clang::CFGBlock*, std::vector<const clang::CFGBlock*>> divergent_regions_;
    /// The varying bytes of each expression; for an lvalue, of its address.
    llvm::DenseMap<const clang::Expr*, Bytes> values_;
    State written_;
    Bytes result_;
    bool has_changed_ = false;

    State state_;
    bool in_divergent_block_ = false;
};

} // namespace clport::flow
