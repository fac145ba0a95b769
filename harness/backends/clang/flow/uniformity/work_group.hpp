#pragma once

// A model of a kernel's work-groups, which decides whether a polynomial over the ids is uniform.

#include "backends/clang/flow/functions.hpp"
#include "backends/clang/flow/uniformity/polynomial.hpp"

namespace clport::flow {

/// With Scope::sub_group it models one sub-group. How those lie in a work-group is up to the device, so there only the
/// sub-group local id varies.
class WorkGroup {
public:
    WorkGroup(Functions& functions, const clang::FunctionDecl& kernel, Scope scope);

    Scope scope() const { return scope_; }

    /// A kernel that has no use for a local id may be launched in groups of one.
    bool may_be_alone() const { return may_be_alone_; }

    /// Whether a built-in returns a varying id. A kernel that asks for its local id in some dimensions only is taken to
    /// have groups of size 1 in the others.
    bool gives_varying_id(const clang::CallExpr& call) const;

    /// Whether a condition has this outcome only in a group whose work-items the kernel cannot tell apart, as
    /// `get_local_size(0) == 1` does in a kernel of one dimension.
    bool implies_one_work_item(const clang::Expr& condition, bool outcome, const Body& body) const;

    /// The polynomial of a work-item function, such as get_global_id.
    std::optional<Polynomial> position(const clang::CallExpr& call) const;

    /// Whether `value < 0` is uniform, as where the bound lies between two groups.
    bool has_uniform_sign(const Polynomial& value) const;

    /// Whether the quotient is uniform, as that of a global id and the group's size is.
    bool has_uniform_quotient(const Polynomial& dividend, const Polynomial& divisor) const;

private:
    struct Bounds {
        Polynomial low;
        Polynomial high;
    };

    Polynomial extent(std::size_t index) const;
    Polynomial local_id(std::size_t dimension) const;
    std::optional<Polynomial> position_in_sub_group(std::string_view name, std::size_t dimension) const;
    /// Nothing for a polynomial with symbols other than ids and extents.
    std::optional<Bounds> bounds(const Polynomial& value) const;
    /// Whether all work-items' values lie between the same two multiples of `unit`.
    bool stays_in_block(const Polynomial& value, const Polynomial& unit) const;
    bool may_fill_block(const Polynomial& offset, std::int64_t unit) const;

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
