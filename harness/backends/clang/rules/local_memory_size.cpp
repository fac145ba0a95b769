#include "backends/clang/call_graph.hpp"
#include "backends/clang/limits.hpp"

namespace clport::local_memory_size_rule {
namespace {

using namespace clang;

void check(Lint& lint, const FunctionDecl& kernel) {
    if (is_kernel(kernel) && kernel.doesThisDeclarationHaveABody())
        check_total_size(
            lint, kernel, lint.shared<CallGraph>().variables_of(kernel, LangAS::opencl_local),
            {&Target::local_mem_size, "local memory", "use smaller tiles, or choose their size by -D for each device"});
}

const Rule rule("local-memory-size", {on(check)});

} // namespace
} // namespace clport::local_memory_size_rule
