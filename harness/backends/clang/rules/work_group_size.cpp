#include "backends/clang/rule.hpp"

#include <clang/AST/Attr.h>
#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>

namespace clport::work_group_size_rule {
namespace {

using namespace clang;

void check(Lint& lint, const FunctionDecl& kernel) {
    const auto* required = kernel.getAttr<ReqdWorkGroupSizeAttr>();
    if (required == nullptr || !kernel.doesThisDeclarationHaveABody())
        return;
    const auto size = llvm::SaturatingMultiply<std::uint64_t>(std::uint64_t{required->getXDim()} * required->getYDim(),
                                                              required->getZDim());
    if (!lint.limit_below(&Target::max_work_group_size, size))
        return;
    const std::optional<std::uint64_t> limit = largest_required_group(lint.target());
    if (size <= *limit)
        return;
    Finding& finding = lint.report(required->getLocation(),
                                   fmt::format("work-groups of {} are required, and the limit is {}", size, *limit));
    finding.hint = "require fewer, or choose the size by -D for each device";
    if (lint.parse().place_of_use(kernel.getLocation()).line != lint.parse().place_of_use(required->getLocation()).line)
        lint.note(finding, kernel.getLocation(), fmt::format("{} cannot be launched", name_of(kernel)));
}

const Rule rule("work-group-size", {on(check)});

} // namespace
} // namespace clport::work_group_size_rule
