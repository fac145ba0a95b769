#include "backends/clang/rule.hpp"

namespace clport::null_macro_rule {
namespace {

using namespace clang;

/// Before OpenCL C 2.0, NULL is a constant of the dialect's.
void check(Lint& lint, const DeclRefExpr& reference) {
    const ValueDecl& declaration = *reference.getDecl();
    if (isa<EnumConstantDecl>(declaration) && name_of(declaration) == "NULL" && is_builtin(declaration))
        lint.report(reference.getLocation(),
                    "NULL is defined only from OpenCL C 2.0 on, and some 1.x compilers lack it")
            .hint = "write 0, or define it under #ifndef NULL";
}

const Rule rule("null-macro", {on(check)});

} // namespace
} // namespace clport::null_macro_rule
