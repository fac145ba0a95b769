#include "backends/clang/rule.hpp"

#include <fmt/format.h>

namespace clport::native_precision_rule {
namespace {

using namespace clang;

void check(Lint& lint, const CallExpr& call) {
    const std::string_view name = builtin_name(call);
    if (!name.starts_with("native_"))
        return;
    const std::string_view exact = name.substr(name.find('_') + 1);
    lint.report(call.getExprLoc(), fmt::format("{} has no guaranteed precision or range", name)).hint =
        fmt::format("where results must agree between devices, write {}",
                    exact == "divide" || exact == "recip" ? "a division" : exact);
}

const Rule rule("native-precision", {on(check)});

} // namespace
} // namespace clport::native_precision_rule
