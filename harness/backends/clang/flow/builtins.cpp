#include "backends/clang/flow/builtins.hpp"

#include <cstdlib>

namespace clport::flow {

using namespace clang;

namespace {

/// By the start of the name. The first match counts.
constexpr std::pair<std::string_view, Builtin> kinds[]{
    {"get_local_id", Builtin::local_id},
    {"get_global_id", Builtin::global_id},
    {"get_local_linear_id", Builtin::linear_id},
    {"get_global_linear_id", Builtin::linear_id},
    {"get_sub_group_id", Builtin::sub_group_id},
    {"get_sub_group_local_id", Builtin::lane},
    {"sub_group_elect", Builtin::lane},
    {"get_sub_group_size", Builtin::sub_group_size},
    {"get_max_sub_group_size", Builtin::sub_group_size},
    {"get_num_sub_groups", Builtin::sub_group_count},
    {"get_enqueued_num_sub_groups", Builtin::sub_group_count},
    {"barrier", Builtin::barrier},
    {"work_group_barrier", Builtin::barrier},
    {"intel_work_group_barrier_wait", Builtin::barrier},
    {"mem_fence", Builtin::fence},
    {"read_mem_fence", Builtin::fence},
    {"write_mem_fence", Builtin::fence},
    {"atomic_work_item_fence", Builtin::fence},
    {"work_group_scan", Builtin::group_scan},
    {"work_group_", Builtin::group_function},
    {"wait_group_events", Builtin::wait_for_copies},
    {"sub_group_barrier", Builtin::sub_group_barrier},
    {"sub_group_broadcast_first", Builtin::sub_group_function},
    {"sub_group_broadcast", Builtin::sub_group_collective},
    {"sub_group_all", Builtin::sub_group_collective},
    {"sub_group_any", Builtin::sub_group_collective},
    {"sub_group_reduce", Builtin::sub_group_collective},
    {"sub_group_scan", Builtin::sub_group_collective},
    {"sub_group_", Builtin::sub_group_function},
    {"intel_sub_group_", Builtin::sub_group_function},
    {"qcom_sub_group_", Builtin::sub_group_function},
    {"async_work_group_copy_fence", Builtin::wait_for_copies},
    {"async_work_group_", Builtin::async_copy},
    {"atomic_load", Builtin::atomic_load},
    {"atomic_store", Builtin::atomic_store},
    {"atomic_init", Builtin::atomic_store},
    {"atomic_flag_clear", Builtin::atomic_store},
    {"atomic_xchg", Builtin::atomic_exchange},
    {"atomic_cmpxchg", Builtin::atomic_exchange},
    {"atomic_exchange", Builtin::atomic_exchange},
    {"atomic_compare_exchange", Builtin::atomic_exchange},
    {"atom_xchg", Builtin::atomic_exchange},
    {"atom_cmpxchg", Builtin::atomic_exchange},
    {"atomic_", Builtin::atomic_update},
    {"atom_", Builtin::atomic_update},
    {"vload", Builtin::vector_load},
    {"vstore", Builtin::vector_store},
};

} // namespace

Builtin builtin_kind(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    const std::string_view name = callee != nullptr ? name_of(*callee) : std::string_view();
    if (name.empty())
        return Builtin::other;
    // Every call in a program comes here, so the cheapest tests come first.
    for (const auto& [start, kind] : kinds) {
        if (name.front() == start.front() && name.starts_with(start))
            return is_builtin(*callee) ? kind : Builtin::other;
    }
    return Builtin::other;
}

bool must_converge(Scope scope, Builtin kind) {
    if (scope == Scope::sub_group)
        return kind == Builtin::sub_group_barrier || kind == Builtin::sub_group_collective;
    return kind == Builtin::barrier || kind == Builtin::group_function || kind == Builtin::group_scan ||
           kind == Builtin::async_copy || kind == Builtin::wait_for_copies;
}

bool is_id(Builtin kind) {
    return kind >= Builtin::local_id && kind <= Builtin::lane;
}

bool is_atomic(Builtin kind) {
    return kind >= Builtin::atomic_load && kind <= Builtin::atomic_update;
}

std::optional<VectorTransfer> vector_transfer(const CallExpr& call) {
    const Builtin kind = builtin_kind(call);
    const bool is_store = kind == Builtin::vector_store;
    if ((kind != Builtin::vector_load && !is_store) || call.getNumArgs() != (is_store ? 3U : 2U))
        return std::nullopt;
    const std::string name(builtin_name(call));
    const std::size_t digits = name.find_first_of("12348");
    const std::int64_t width = digits == std::string::npos ? 1 : std::strtol(name.c_str() + digits, nullptr, 10);
    const bool is_padded = width == 3 && name.find("a_half") != std::string::npos;
    return VectorTransfer{is_store ? 2U : 1U, is_store ? 1U : 0U, width, is_padded ? 4 : width, is_store};
}

} // namespace clport::flow
