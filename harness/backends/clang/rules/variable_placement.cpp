#include "backends/clang/call_graph.hpp"
#include "backends/clang/errors/clang_errors.hpp"

#include <fmt/format.h>

namespace clport::variable_placement_rule {
namespace {

using namespace clang;

bool check_program_scope(Lint& lint, const ClangDiagnostic& error) {
    return report_as_worded(lint, error,
                            "write __constant, with a value; pass data that changes as a kernel's argument");
}

bool check_function_scope(Lint& lint, const ClangDiagnostic& error) {
    if (error.id == diag::err_local_cant_init)
        return report_as_worded(lint, error, "let one work-item set it, then call barrier");
    return report_as_worded(lint, error, "declare it in the kernel's outermost block, and pass a pointer to helpers");
}

void check_initialiser(Lint& lint, const VarDecl& variable) {
    const VarDecl* read =
        variable.hasGlobalStorage() && variable.hasInit() ? variable_read_by(*variable.getInit()) : nullptr;
    if (read == nullptr || variable.getInit()->containsErrors() || is_builtin(*read) ||
        !variable.getInit()->isConstantInitializer(lint.ast(), false))
        return;
    Finding& finding = lint.report(
        variable.getLocation(),
        fmt::format("{} is a variable, even if const, so compilers that keep to C99 refuse it in this initialiser",
                    name_of(*read)));
    finding.severity = Severity::warning;
    finding.hint = "give its value by #define";
    lint.note(finding, read->getLocation(), "declared here");
}

void check_called_kernel(Lint& lint, const CallExpr& call) {
    const FunctionDecl* callee = definition_called(call);
    if (callee == nullptr || !is_kernel(*callee))
        return;
    const std::vector<const VarDecl*> variables = lint.shared<CallGraph>().variables_of(*callee, LangAS::opencl_local);
    if (variables.empty())
        return;
    Finding& finding =
        lint.report(call.getExprLoc(), fmt::format("the kernel {} has __local variables, so what calling it "
                                                   "does is left to each driver",
                                                   name_of(*callee)));
    finding.severity = Severity::warning;
    finding.hint = "move its body to a helper that takes a __local pointer";
    for (const VarDecl* variable : variables)
        lint.note(finding, variable->getLocation(), "declared here");
}

const Rule rule("variable-placement",
                {on_diagnostics({diag::err_opencl_global_invalid_addr_space, diag::err_opencl_constant_no_init,
                                 diag::err_static_function_scope},
                                check_program_scope),
                 on_diagnostics({diag::err_opencl_addrspace_scope, diag::err_opencl_function_variable,
                                 diag::err_local_cant_init},
                                check_function_scope),
                 on(check_initialiser), on(check_called_kernel)});

} // namespace
} // namespace clport::variable_placement_rule
