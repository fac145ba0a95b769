#include "analyzer/doubles.hpp"
#include "analyzer/errors/clang_errors.hpp"
#include "analyzer/errors/root_errors.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

using namespace clang;

bool is_for_floats_only(std::string_view name) {
    return name.starts_with("native_") || name.starts_with("half_") || name.starts_with("fast_");
}

/// Clang narrows these arguments in silence. Other compilers find no overload, or one that their library lacks.
void check_narrowed(Lint& lint, const CallExpr& call) {
    const std::string_view name = builtin_name(call);
    if (!is_for_floats_only(name))
        return;
    for (const Expr* argument : call.arguments()) {
        if (!is_declared_double(*argument->IgnoreParenImpCasts()))
            continue;
        lint.report(call.getExprLoc(), fmt::format("{} is defined for float only, and this is a double", name)).hint =
            fmt::format("cast the argument to float, or call {}", name.substr(name.find('_') + 1));
        return;
    }
}

void check_errors(Lint& lint) {
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::overload)) {
        if (root.error->id != diag::err_ovl_no_viable_function_in_call)
            continue;
        Strings types;
        for (const QualType type : unmatched_types(*root.error))
            add_once(types, type_name(type));
        Finding& finding = lint.report(
            root.location, fmt::format("{} has no overload for these arguments", root.error->names.front()));
        finding.hint =
            types.empty() ? "check the number of arguments" : "check the argument of type " + join(types, " or ");
    }
}

const Rule rule("no-such-overload", Severity::error, {on(check_narrowed), at_end(check_errors)});

} // namespace
} // namespace clport
