#pragma once

// What a kernel's source says about its groups, and so which formulas of the ids are the same throughout one.

#include "backends/clang/flow/functions.hpp"
#include "backends/clang/flow/uniformity/polynomial.hpp"

namespace clport::flow {

/// With Scope::sub_group it stands for one sub-group. How those lie in a work-group is up to the device, so there only
/// the place in the sub-group counts as differing.
class WorkGroup {
public:
    WorkGroup(Functions& functions, const clang::FunctionDecl& kernel, Scope scope);

    Scope scope() const { return scope_; }

    /// A kernel that has no use for a local id may be launched in groups of one.
    bool may_be_alone() const { return may_be_alone_; }

    /// Whether a call of a built-in gives the work-items different ids. A kernel that asks for its local id in some
    /// dimensions only is taken to have groups that are flat in the others.
    bool gives_different_ids(const clang::CallExpr& call) const;

    /// Whether a condition has this outcome only in a group whose work-items the kernel cannot tell apart, as
    /// `get_local_size(0) == 1` does in a kernel of one dimension.
    bool implies_one_work_item(const clang::Expr& condition, bool outcome, const Body& body) const;

    /// What a built-in that tells an id or a size returns.
    std::optional<Formula> position(const clang::CallExpr& call) const;

    /// Whether `value < 0` comes out the same for all work-items, as where its bound lies between two groups.
    bool has_one_sign(const Formula& value) const;

    /// Whether the quotient is the same for all work-items, as that of a global id and the group's size is.
    bool has_one_quotient(const Formula& dividend, const Formula& divisor) const;

private:
    struct Bounds {
        Formula low;
        Formula high;
    };

    Formula extent(std::size_t index) const;
    Formula local_id(std::size_t dimension) const;
    std::optional<Formula> position_in_sub_group(std::string_view name, std::size_t dimension) const;
    /// Nothing for a formula with symbols other than ids and extents.
    std::optional<Bounds> bounds(const Formula& value) const;
    /// Whether no multiple of `unit` parts the values that the work-items have.
    bool stays_in_block(const Formula& value, const Formula& unit) const;
    bool may_fill_block(const Formula& offset, std::int64_t unit) const;

    const clang::ASTContext& ast_;
    Scope scope_;
    std::optional<GroupShape> shape_;
    /// One bit for each dimension in which a group has several work-items.
    unsigned spread_ = 0;
    /// Those of them in which the kernel asks for an id.
    unsigned used_ = 0;
    bool may_be_alone_ = false;
};

} // namespace clport::flow
