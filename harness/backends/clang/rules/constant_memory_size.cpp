#include "analyzer/call_graph.hpp"
#include "analyzer/limits.hpp"

namespace clport {
namespace {

using namespace clang;

void check(Lint& lint, const FunctionDecl& kernel) {
    if (is_kernel(kernel) && kernel.doesThisDeclarationHaveABody())
        check_total_size(
            lint, kernel, lint.shared<CallGraph>().variables_of(kernel, LangAS::opencl_constant),
            {&Target::max_constant_buffer_size, "constant data", "pass large tables as __global const buffers"});
}

const Rule rule("constant-memory-size", Severity::error, {on(check)});

} // namespace
} // namespace clport
