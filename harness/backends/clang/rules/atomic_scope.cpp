#include "backends/clang/flow/memory/call_chains.hpp"
#include "backends/clang/flow/sharing/sharing.hpp"

#include <fmt/format.h>

namespace clport::atomic_scope_rule {
namespace {

using namespace clang;
using namespace flow;

void check_atomic(Lint& lint, const SharedAccess& atomic) {
    static const Strings narrow_scopes = words("memory_scope_work_item memory_scope_sub_group memory_scope_work_group");
    const auto& call = *cast<CallExpr>(atomic.site);
    const Expr& last = *call.getArg(call.getNumArgs() - 1);
    const ValueDecl* scope = named_by(lint.shared<Functions>().body(*atomic.function).source_of(last));
    if (scope == nullptr || !contains(narrow_scopes, name_of(*scope)))
        return;
    Finding& finding =
        lint.report(last.getBeginLoc(),
                    fmt::format("all work-groups use this element of '{}', and with {} it is not atomic between them",
                                name_of(*atomic.storage.variable), name_of(*scope)));
    finding.hint = "write memory_scope_device";
    note_calls(lint, finding, atomic.chain);
}

void check(Lint& lint) {
    auto& functions = lint.shared<Functions>();
    for (const FunctionDecl* kernel : functions.kernels()) {
        const Effects& effects = functions.effects(*kernel->getBody());
        // A kernel that goes by local ids alone is launched as one group.
        if (!effects.uses_atomics || (effects.asks_id && !effects.asks_group))
            continue;
        const std::vector<SharedAccess>& atomics = lint.shared<SharedMemory>().of(*kernel).launch_wide_atomics;
        for (const SharedAccess& atomic : atomics) {
            if (llvm::any_of(atomics,
                             [&](const SharedAccess& each) { return each.is_write && each.storage == atomic.storage; }))
                check_atomic(lint, atomic);
        }
    }
}

const Rule rule("atomic-scope", {on_flow(check)});

} // namespace
} // namespace clport::atomic_scope_rule
