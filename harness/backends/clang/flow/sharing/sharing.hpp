#pragma once

// Finds the memory that work-items share by the form of its addresses, whatever the size of the group or of the arrays.
//
// One walk of a kernel and its callees keeps the accesses since the last barrier. Each is classed by what its address
// and its guards are computed from: a table that is filled by id, and read at an index that no id enters, is shared.

#include "backends/clang/flow/sharing/activation.hpp"

namespace clport::flow {

struct SharedAccess {
    /// An lvalue, or the call of an atomic function.
    const clang::Expr* site;
    const clang::FunctionDecl* function;
    std::vector<CallSite> chain;
    Storage storage;
    bool is_write;
};

/// Two accesses with no barrier between them.
struct Unordered {
    SharedAccess earlier;
    SharedAccess later;
};

struct Sharing {
    /// In local memory: a write by some work-items, and a read by all of what any may have written.
    std::vector<Unordered> races;
    /// `+=` and the like, by many work-items on one element.
    std::vector<SharedAccess> lost_updates;
    /// In global memory: a plain store, and then an atomic update of that element by another work-item.
    std::vector<Unordered> stores_before_atomics;
    /// Atomic calls on global memory, where neither the address nor a guard picks a work-group.
    std::vector<SharedAccess> launch_wide_atomics;
};

/// Shared by the rules of one parse.
class SharedMemory {
public:
    explicit SharedMemory(Lint& lint) : functions_(lint.shared<Functions>()) {}

    const Sharing& of(const clang::FunctionDecl& kernel);

private:
    Functions& functions_;
    AssignmentsByFunction assignments_;
    std::map<const clang::FunctionDecl*, Sharing> known_;
};

} // namespace clport::flow
