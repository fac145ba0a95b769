#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/builtin_names.hpp"
#include "backends/clang/written_text.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace clport::builtin_name_clash_rule {
namespace {

using namespace clang;

Finding& report(Lint& lint, SourceLocation location, std::string_view name) {
    Finding& finding =
        lint.report(location, fmt::format("{} is built into OpenCL C, so compilers that have it refuse or "
                                          "rename this declaration",
                                          name));
    finding.hint = "choose another name, or declare it only under an #if for targets that lack it";
    return finding;
}

bool is_builtin_type(const Parse& parse, std::string_view name) {
    const auto found = parse.ast().getTranslationUnitDecl()->lookup(&parse.ast().Idents.get(name));
    return std::any_of(found.begin(), found.end(), [](const NamedDecl* each) { return isa<TypedefNameDecl>(each); });
}

void check_declaration(Lint& lint, const NamedDecl& declaration) {
    // Names in functions and structs only hide a built-in, and an overloadable function joins it.
    if (!isa<FunctionDecl, VarDecl, TypedefNameDecl, EnumConstantDecl>(declaration) || isa<ParmVarDecl>(declaration) ||
        lint.function() != nullptr || declaration.hasAttr<OverloadableAttr>() || name_of(declaration).empty())
        return;
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration);
        function != nullptr && !function->isThisDeclarationADefinition())
        return;
    const std::string_view name = name_of(declaration);
    const bool is_standard = has_builtin_function(fullest_dialect(), name) ||
                             (!isa<TypedefNameDecl>(declaration) && is_builtin_type(fullest_dialect(), name));
    if (!is_standard && !name.starts_with("amd_") && !name.starts_with("arm_"))
        return;
    // Such a compiler refuses only what Clang then does.
    if (contains(lint.target().forgives, "builtin-name-clash"))
        return;
    if (has_builtin_function(lint.parse(), name) ||
        (is_standard && !lint.shared<WrittenText>().is_conditional(declaration.getLocation())))
        report(lint, declaration.getLocation(), name);
}

bool has_builtin_before(const Lint& lint, const ClangDiagnostic& diagnostic) {
    // Clang declares a built-in function where its name first stands, even in the clashing declaration.
    const std::string name = lint.parse().spelling(diagnostic.location);
    return diagnostic.notes.empty() || !lint.parse().is_written_by_user(diagnostic.notes.front().location) ||
           lint.parse().sources().isInSystemHeader(diagnostic.notes.front().location) ||
           has_builtin_function(lint.parse(), name);
}

bool check_error(Lint& lint, const ClangDiagnostic& error) {
    const std::string name = lint.parse().spelling(error.location);
    if (!has_builtin_before(lint, error) || !is_standard_name(name))
        return false;
    report(lint, error.location, name);
    lint.shared<UnclaimedErrors>().causes.push_back(&error);
    return true;
}

/// As in `float length = length(v)`.
bool check_hidden_call(Lint& lint, const ClangDiagnostic& error) {
    const SourceLocation callee = error.ranges.empty() ? error.location : error.ranges.front().getBegin();
    const std::string name = lint.parse().spelling(callee);
    const auto& declarations = lint.shared<WrittenText>().declarations();
    if (!declarations.contains(name) || !has_builtin_function(fullest_dialect(), name))
        return false;
    Finding& finding =
        lint.report(callee, fmt::format("the built-in {} cannot be called where a variable has its name", name));
    finding.hint = "choose another name for the variable";
    const auto before = llvm::partition_point(declarations.at(name), [&](SourceLocation each) {
        return lint.parse().sources().isBeforeInTranslationUnit(each, callee);
    });
    if (before != declarations.at(name).begin())
        lint.note(finding, *std::prev(before), "declared here");
    return true;
}

bool check_macro(Lint& lint, const ClangDiagnostic& warning) {
    const std::string name = lint.parse().spelling(warning.location);
    if (!lint.parse().is_written_by_user(warning.location) || !has_builtin_before(lint, warning) ||
        !is_standard_name(name))
        return true;
    Finding& finding =
        lint.report(warning.location, name + " is a macro of OpenCL C, and defining it again fails under -Werror");
    finding.severity = Severity::warning;
    finding.hint = "choose another name, or #undef it first";
    return true;
}

const Rule rule("builtin-name-clash",
                {on(check_declaration),
                 on_diagnostics({diag::err_redefinition, diag::err_redefinition_different_kind,
                                 diag::err_conflicting_types, diag::err_redefinition_different_typedef,
                                 diag::err_redefinition_different_type, diag::err_redefinition_of_enumerator,
                                 diag::err_static_non_static, diag::err_builtin_definition, diag::err_builtin_redeclare,
                                 diag::err_attribute_overloadable_mismatch},
                                check_error),
                 on_diagnostics({diag::err_typecheck_call_not_function}, check_hidden_call),
                 on_diagnostics({diag::ext_pp_macro_redef}, check_macro)});

} // namespace
} // namespace clport::builtin_name_clash_rule
