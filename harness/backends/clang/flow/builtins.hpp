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
    /// Tells the work-items of a sub-group apart.
    lane,
    sub_group_size,
    sub_group_count,
    barrier,
    fence,
    /// All work-items call it together and get one result.
    group_function,
    group_scan,
    sub_group_barrier,
    /// All work-items of a sub-group call it together.
    sub_group_collective,
    /// Some of them may call it.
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

/// Whether every work-item of the scope must make the call, or none.
bool needs_whole(Scope scope, Builtin kind);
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
