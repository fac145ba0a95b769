#pragma once

// What the built-in functions mean for work-groups and memory.

#include "analyzer/ast.hpp"

namespace clport::flow {

enum class Builtin {
    /// Also any function of the user's.
    other,
    local_id,
    global_id,
    /// Linear ids and those of sub-groups.
    other_id,
    barrier,
    fence,
    /// All work-items call it together and get one result.
    group_function,
    group_scan,
    sub_group_barrier,
    sub_group_function,
    async_copy,
    atomic_load,
    atomic_store,
    atomic_exchange,
    atomic_update,
    vector_load,
    vector_store,
};

Builtin builtin_kind(const clang::CallExpr& call);

/// Whether every work-item of the group must make the call, or none.
bool needs_whole_group(Builtin kind);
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
