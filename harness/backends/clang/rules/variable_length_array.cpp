#include "backends/clang/errors/clang_errors.hpp"

#include <fmt/format.h>

namespace clport::variable_length_array_rule {
namespace {

using namespace clang;

const char* const hint = "give the size by #define, an enum or -D";

void check_size(Lint& lint, const TypeLoc& type) {
    const auto array = type.getAs<ConstantArrayTypeLoc>();
    const VarDecl* variable =
        array && array.getSizeExpr() != nullptr ? variable_read_by(*array.getSizeExpr()) : nullptr;
    if (variable == nullptr)
        return;
    Finding& finding =
        lint.report(array.getLBracketLoc(),
                    fmt::format("{} is a variable, even if const, so some compilers, such as Apple's, refuse "
                                "this as an array of variable length",
                                name_of(*variable)));
    finding.severity = Severity::warning;
    finding.hint = hint;
    lint.note(finding, variable->getLocation(), "declared here");
}

void check_member(Lint& lint, const FieldDecl& field) {
    if (field.getType()->isIncompleteArrayType())
        lint.report(field.getLocation(), "OpenCL C forbids a member that is an array with no size").hint = hint;
}

bool check_error(Lint& lint, const ClangDiagnostic& error) {
    return report_as_worded(lint, error, hint);
}

const Rule rule("variable-length-array", {on(check_size), on(check_member),
                                          on_diagnostics({diag::err_opencl_vla, diag::err_vla_decl_in_file_scope,
                                                          diag::err_typecheck_field_variable_size},
                                                         check_error)});

} // namespace
} // namespace clport::variable_length_array_rule
