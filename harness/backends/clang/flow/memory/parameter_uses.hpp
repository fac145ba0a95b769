#pragma once

// Function summaries: what a callee reads and writes of each argument.

#include "backends/clang/flow/memory/written_bytes.hpp"

#include <map>
#include <unordered_map>

namespace clport::flow {

/// Of a parameter, or of the memory behind one that is a pointer. The default gives no finding.
struct ParameterUse {
    /// A read that comes before any write; null if there is none.
    const clang::Expr* first_read = nullptr;
    /// It may write before it has read.
    bool initialises = true;
    Bytes written = ~Bytes();
    /// The reads and probes that may see the caller's bytes, each with those that the function may write first.
    std::vector<std::pair<MemoryEvent, Bytes>> exposed;
};

class ParameterUses {
public:
    explicit ParameterUses(Functions& functions) : functions_(functions) {}

    /// A larger function is slow to summarise, so callers ask about it only where a finding depends on it.
    bool is_small(const clang::FunctionDecl& function);
    const ParameterUse& of(const clang::FunctionDecl& function, unsigned parameter);
    /// A read that the function makes whatever its arguments, of bytes that neither it nor its caller has written.
    const clang::Expr* unset_read_in(const clang::FunctionDecl& function, unsigned parameter, const Bytes& written);

private:
    Functions& functions_;
    std::map<const clang::ParmVarDecl*, ParameterUse> uses_;
    std::map<const clang::ParmVarDecl*, std::unordered_map<Bytes, const clang::Expr*>> unset_reads_;
};

} // namespace clport::flow
