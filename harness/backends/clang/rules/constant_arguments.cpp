#include "backends/clang/rule.hpp"

#include <fmt/format.h>

namespace clport::constant_arguments_rule {
namespace {

using namespace clang;

void check(Lint& lint, const FunctionDecl& kernel) {
    if (!is_kernel(kernel) || !kernel.doesThisDeclarationHaveABody())
        return;
    std::vector<const ParmVarDecl*> constants;
    std::copy_if(
        kernel.param_begin(), kernel.param_end(), std::back_inserter(constants), [](const ParmVarDecl* parameter) {
            const QualType type = parameter->getType();
            return type->isPointerType() && type->getPointeeType().getAddressSpace() == LangAS::opencl_constant;
        });
    const std::optional<std::uint64_t> limit = lint.limit_below(&Target::max_constant_args, constants.size());
    if (!limit)
        return;
    Finding& finding =
        lint.report(kernel.getLocation(), fmt::format("{} has {} __constant arguments, and the limit is {}",
                                                      name_of(kernel), constants.size(), *limit));
    finding.hint = "pass some as __global const, or join them in a struct";
    for (std::size_t index = *limit; index < constants.size(); ++index)
        lint.note(finding, constants[index]->getLocation(), "this one is over the limit");
}

const Rule rule("constant-arguments", {on(check)});

} // namespace
} // namespace clport::constant_arguments_rule
