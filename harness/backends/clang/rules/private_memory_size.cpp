#include "backends/clang/flow/functions.hpp"

#include <fmt/format.h>

namespace clport::private_memory_size_rule {
namespace {

using namespace clang;
using namespace flow;

/// AMD's compiler refuses a frame of this size where a wavefront has 64 work-items.
constexpr std::int64_t too_many_bytes = 128 << 10;

void check(Lint& lint, const FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody() || function.getBody() == nullptr)
        return;
    const auto size = [&](const Decl* declaration) -> std::int64_t {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        const bool counts = variable != nullptr && !variable->isInvalidDecl() && variable->isReferenced() &&
                            variable->getType().getAddressSpace() == LangAS::opencl_private;
        return counts ? size_of(variable->getType(), lint.ast()) : 0;
    };
    std::int64_t total = 0;
    for (const Stmt* statement : function.getBody()->children()) {
        if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
            for (const Decl* declaration : declarations->decls())
                total += size(declaration);
        }
    }
    // Those of inner blocks may share their room, so each of them counts alone.
    const auto largest =
        std::max_element(function.decls_begin(), function.decls_end(),
                         [&](const Decl* left, const Decl* right) { return size(left) < size(right); });
    if (largest != function.decls_end())
        total = std::max(total, size(*largest));
    if (total < too_many_bytes || lint.target().type == "cpu" || !lint.target().local_mem_size ||
        !(is_kernel(function) || function.isUsed()))
        return;
    lint.report((*largest)->getLocation(),
                fmt::format("{} needs {} bytes of private memory for each work-item, and some GPUs refuse {}",
                            name_of(function), total, too_many_bytes))
        .hint = "give each work-item its own part of a __global buffer";
}

const Rule rule("private-memory-size", {on(check)});

} // namespace
} // namespace clport::private_memory_size_rule
