#include "backends/clang/errors/clang_errors.hpp"

namespace clport::inline_assembly_rule {
namespace {

using namespace clang;

void report(Lint& lint, SourceLocation location) {
    if (!lint.target().inline_asm)
        lint.report(location, "inline assembly works with one vendor's compiler only", Basis::own_words).hint =
            "guard it with that vendor's macro, such as __NV_CL_C_VERSION, and add plain OpenCL C for the rest";
}

void check_statement(Lint& lint, const AsmStmt& statement) {
    report(lint, statement.getAsmLoc());
}

/// Clang knows no vendor's registers here, so what it says of them means nothing.
bool check_error(Lint& lint, const ClangDiagnostic& error) {
    report(lint, error.location);
    return true;
}

const Rule rule("inline-assembly", {on(check_statement), on_diagnostics({diag::err_asm_unknown_register_name,
                                                                         diag::err_asm_invalid_input_constraint,
                                                                         diag::err_asm_invalid_output_constraint},
                                                                        check_error)});

} // namespace
} // namespace clport::inline_assembly_rule
