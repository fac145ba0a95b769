#include "backends/clang/limits.hpp"

#include <fmt/format.h>

namespace clport {

void check_total_size(Lint& lint, const clang::FunctionDecl& kernel,
                      const std::vector<const clang::VarDecl*>& variables, const SizeLimit& limit) {
    const auto size_of = [&](const clang::VarDecl* variable) -> std::uint64_t {
        const clang::QualType type = variable->getType();
        return variable->isInvalidDecl() || type->isIncompleteType() || type->containsErrors()
                   ? 0
                   : lint.ast().getTypeSize(type) / 8;
    };
    std::uint64_t total = 0;
    const clang::VarDecl* largest = nullptr;
    for (const clang::VarDecl* variable : variables) {
        total += size_of(variable);
        if (largest == nullptr || size_of(variable) > size_of(largest))
            largest = variable;
    }
    const std::optional<std::uint64_t> most = lint.limit_below(limit.bytes, total);
    if (!most)
        return;
    Finding& finding = lint.report(largest->getLocation(), fmt::format("{} needs {} bytes of {}, and the limit is {}",
                                                                       name_of(kernel), total, limit.what, *most));
    finding.hint = limit.hint;
    lint.note(finding, kernel.getLocation(), fmt::format("{} is defined here", name_of(kernel)));
    for (const clang::VarDecl* variable : variables) {
        if (variable != largest)
            lint.note(finding, variable->getLocation(),
                      fmt::format("{} adds {} bytes", name_of(*variable), size_of(variable)));
    }
}

} // namespace clport
