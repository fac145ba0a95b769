#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/doubles.hpp"
#include "backends/clang/features/feature_uses.hpp"

#include <fmt/format.h>

namespace clport::no_such_overload_rule {
namespace {

using namespace clang;

std::string hint_for(const Lint& lint, std::string_view name, QualType first_argument) {
    static const Strings operations = words("add sub xchg inc dec cmpxchg min max and or xor");
    const QualType value = first_argument->getPointeeType();
    if (name.starts_with("atomic_") && contains(operations, name.substr(7)) && !value.isNull() &&
        value->isIntegerType() && lint.ast().getTypeSize(value) == 64) {
        const std::string wide = fmt::format("atom_{}", name.substr(7));
        return fmt::format("on 64 bits write {}, which needs {}", wide, int64_atomics_extension(wide));
    }
    return "pass the types, and the address spaces, that the function is defined for";
}

/// The type has the finding, and its overloads would come with it.
bool points_to_lacking_type(const Lint& lint, const Expr& pointer) {
    const QualType value(pointer.getType()->getPointeeOrArrayElementType(), 0);
    return (is_double(value) && !lint.has("cl_khr_fp64")) ||
           (scalar_of(value)->isHalfType() && !lint.has("cl_khr_fp16"));
}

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

void check_pointer(Lint& lint, const CallExpr& call) {
    const Expr* pointer = pointer_of_other_type(call);
    if (pointer != nullptr && !points_to_lacking_type(lint, *pointer) &&
        atomics_extension(lint, builtin_name(call), pointer->getType()).empty())
        lint.report(call.getExprLoc(),
                    fmt::format("{} has no overload for {}, so compilers refuse it or take the memory for another type",
                                builtin_name(call), type_name(pointer->getType())))
            .hint = hint_for(lint, builtin_name(call), pointer->getType());
}

void check_errors(Lint& lint) {
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::unmatched_call)) {
        const std::vector<QualType> types = argument_types(lint, *root.error);
        lint.report(root.location, "there is no overload " + call_in_types(lint, *root.error)).hint =
            hint_for(lint, root.error->names.front(), types.empty() ? QualType(lint.ast().VoidTy) : types.front());
    }
}

const Rule rule("no-such-overload", {on(check_narrowed), on(check_pointer), at_end(check_errors)});

} // namespace
} // namespace clport::no_such_overload_rule
