#include "backends/clang/limits.hpp"

namespace clport::parameter_size_rule {
namespace {

using namespace clang;

void check(Lint& lint, const FunctionDecl& kernel) {
    if (is_kernel(kernel) && kernel.doesThisDeclarationHaveABody())
        check_total_size(lint, kernel, {kernel.param_begin(), kernel.param_end()},
                         {&Target::max_parameter_size, "arguments", "pass large structs in a buffer"});
}

const Rule rule("parameter-size", {on(check)});

} // namespace
} // namespace clport::parameter_size_rule
