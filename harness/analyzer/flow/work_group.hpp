#pragma once

// What a kernel's source says about its work-groups, and so which expressions of the ids are the same throughout one.

#include "analyzer/flow/functions.hpp"

namespace clport::flow {

class WorkGroup {
public:
    using Differs = llvm::function_ref<bool(const clang::Expr&)>;

    WorkGroup(Functions& functions, const clang::FunctionDecl& kernel);

    /// Whether a call of a built-in gives the work-items different ids. A kernel that asks for its local id in some
    /// dimensions only is taken to have groups that are flat in the others.
    bool gives_different_ids(const clang::CallExpr& call) const;

    /// Such as `get_global_id(0) - get_local_id(0)`.
    bool cancels_ids(const clang::BinaryOperator& binary, const Body& body) const;

    /// Whether a comparison comes out the same although ids enter it, since its bound lies between two groups, as in
    /// `get_group_id(0) * 64 + get_local_id(0) < n / 64 * 64`.
    bool compares_alike(const clang::BinaryOperator& binary, const Body& body, Differs differs) const;

    /// Such as `for (i = get_local_id(0); i < 256; i += 64)`.
    bool has_equal_rounds(const clang::ForStmt& loop, const Body& body, Differs differs) const;

private:
    /// A value from `low` to `high` that ids give, plus some multiple of `unit` that the whole group has.
    struct Span {
        std::int64_t low = 0;
        std::int64_t high = 0;
        std::int64_t unit = 0;
    };

    std::optional<Span> span_of(const clang::Expr& expression, const Body& body, Differs differs,
                                int& steps_left) const;
    /// The dimension, if `expression` is a call of the built-in `name` or a variable that holds just that.
    std::optional<std::size_t> asks(const clang::Expr& expression, std::string_view name, const Body& body) const;
    std::optional<std::int64_t> size(const clang::Expr& expression, const Body& body) const;

    bool is_multiple(const clang::Expr& bound, const clang::Expr& step, const Body& body) const;

    const clang::ASTContext& ast_;
    std::optional<GroupShape> shape_;
    /// One bit for each dimension in which a group has several work-items.
    unsigned spread_ = 0;
};

} // namespace clport::flow
