#include "backends/clang/rule.hpp"

#include <clang/Basic/DiagnosticLex.h>

namespace clport::variadic_macro_rule {
namespace {

using namespace clang;

bool check(Lint& lint, const ClangDiagnostic& warning) {
    if (!lint.has_version(300))
        lint.report(warning.location,
                    "variadic macros are not part of OpenCL C before 3.0, and some compilers refuse them",
                    Basis::own_words)
            .hint = "write one macro for each number of arguments";
    return true;
}

const Rule rule("variadic-macro",
                {on_diagnostics({diag::ext_pp_opencl_variadic_macros, diag::ext_named_variadic_macro}, check)});

} // namespace
} // namespace clport::variadic_macro_rule
