#pragma once

// What the built-in functions mean for work-groups and memory.

#include "backends/clang/ast.hpp"

namespace clport::flow {

enum class Builtin {
    /// Also any function of the user's.
    other,
    local_id,
    global_id,
    linear_id,
    sub_group_id,
    /// It varies within a sub-group.
    lane,
    sub_group_size,
    sub_group_count,
    barrier,
    fence,
    /// A work-group collective with a uniform result.
    group_function,
    group_scan,
    sub_group_barrier,
    /// A collective, which the whole sub-group must call.
    sub_group_collective,
    /// It may be called in divergent control flow.
    sub_group_function,
    async_copy,
    wait_for_copies,
    atomic_load,
    atomic_store,
    atomic_exchange,
    atomic_update,
    vector_load,
    vector_store,
};

Builtin builtin_kind(const clang::CallExpr& call);

enum class Scope { work_group, sub_group };

/// Whether the call must be convergent: made by every work-item of the scope, or by none.
bool must_converge(Scope scope, Builtin kind);
bool is_id(Builtin kind);
bool is_atomic(Builtin kind);

/// What a vload or a vstore touches: `width` elements at `pointer + index * step`.
struct VectorTransfer {
    unsigned pointer_argument = 0;
    unsigned index_argument = 0;
    std::int64_t width = 1;
    std::int64_t step = 1;
    bool is_store = false;
};

std::optional<VectorTransfer> vector_transfer(const clang::CallExpr& call);

} // namespace clport::flow
