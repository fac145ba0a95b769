#include "backends/clang/call_graph.hpp"
#include "backends/clang/limits.hpp"

namespace clport::constant_memory_size_rule {
namespace {

using namespace clang;

void check(Lint& lint, const FunctionDecl& kernel) {
    if (is_kernel(kernel) && kernel.doesThisDeclarationHaveABody())
        check_total_size(
            lint, kernel, lint.shared<CallGraph>().variables_of(kernel, LangAS::opencl_constant),
            {&Target::max_constant_buffer_size, "constant data", "pass large tables as __global const buffers"});
}

const Rule rule("constant-memory-size", {on(check)});

} // namespace
} // namespace clport::constant_memory_size_rule
