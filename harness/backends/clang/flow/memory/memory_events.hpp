#pragma once

// Lists the reads and writes of some base objects in one function. A pointer that escapes counts as a write.

#include "backends/clang/flow/memory/written_bytes.hpp"

namespace clport::flow {

class ParameterUses;

struct FunctionEvents {
    const clang::CFG& graph;
    std::map<Storage, MemoryEvents> by_storage;
};

/// Nothing, after `gave_up`, for a function that cannot be followed.
std::optional<FunctionEvents> events_in(Functions& functions, ParameterUses& callees,
                                        const clang::FunctionDecl& function, llvm::ArrayRef<Storage> storages);

} // namespace clport::flow
