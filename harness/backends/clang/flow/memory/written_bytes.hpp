#pragma once

// A forward analysis of the bytes of one variable that may have been written.

#include "backends/clang/flow/memory/addresses.hpp"

#include <functional>
#include <map>

namespace clport::flow {

struct MemoryEvent {
    enum class Kind { declaration, read, write, probe };

    Kind kind;
    Bytes bytes = ~Bytes();
    const clang::Expr* where = nullptr;
    /// Where the called function reads it.
    const clang::Expr* inner_read = nullptr;
    /// For an argument of a large function, which is analysed only if nothing was written before the call: the event
    /// that this turns out to be.
    std::function<MemoryEvent()> resolve;
    /// A probe uses several parts, each of which must be set. Given the bytes that may be, this returns the expression
    /// that reads one which is not, or null.
    std::function<const clang::Expr*(const Bytes&)> find_unset;
};

/// One variable's events, by the number of their block.
using MemoryEvents = std::map<unsigned, std::vector<MemoryEvent>>;

/// An edge of a branch, on which nothing has written what every path from there reads.
struct UnsetEdge {
    const clang::CFGBlock* branch;
    const clang::CFGBlock* next;
};

class WrittenBytes {
public:
    /// At a read that finds nothing written. If the path ends there, `sum += x` in a loop is not the definition for its
    /// own next iteration.
    enum class AtUnsetRead { stop, go_on };

    WrittenBytes(const clang::CFG& graph, const MemoryEvents& events, AtUnsetRead policy);

    /// Calls `visit` on each event that a path reaches, with its block and the bytes that may be written before it.
    void for_each(llvm::function_ref<void(const MemoryEvent&, const clang::CFGBlock&, const Bytes&)> visit) const;

    /// The edges that certainly lead to the read, and leave all its bytes unset.
    std::vector<UnsetEdge> unset_edges(const MemoryEvent& read, const clang::CFGBlock& block) const;

private:
    llvm::ArrayRef<MemoryEvent> events_of(const clang::CFGBlock& block) const;
    /// Whether the path goes on.
    bool apply(const MemoryEvent& event, Bytes& written) const;
    std::optional<Bytes> after(const clang::CFGBlock& block) const;

    const clang::CFG& graph_;
    const MemoryEvents& events_;
    AtUnsetRead policy_;
    /// On entry to each block; nothing for one that no path reaches.
    std::vector<std::optional<Bytes>> before_;
};

/// Whether one event stands before another in the source.
bool is_above(const MemoryEvent& first, const MemoryEvent& second, const clang::ASTContext& ast);

struct UnsetRead {
    /// Of the paths up to such reads.
    WrittenBytes written;
    /// Null if there is none.
    const MemoryEvent* event = nullptr;
    /// It is in the entry block.
    bool is_unconditional = false;
    /// Some path writes before it comes to such a read.
    bool may_write = false;
};

/// The first read in the source that finds nothing written on any path. It resolves the events that would be that read.
UnsetRead first_unset_read(const clang::CFG& graph, MemoryEvents& events, const clang::ASTContext& ast);

} // namespace clport::flow
