#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/written_text.hpp"

#include <fmt/format.h>

namespace clport::image_qualifier_rule {
namespace {

using namespace clang;

void check_parameter(Lint& lint, const ParmVarDecl& parameter) {
    const QualType type = parameter.getType();
    if (!type->isImageType() || (!type.isConstQualified() && !type.isVolatileQualified()))
        return;
    const char* qualifier = type.isConstQualified() ? "const" : "volatile";
    Finding& finding = lint.report(parameter.getLocation(),
                                   fmt::format("OpenCL C forbids {} on an image, and some compilers, "
                                               "such as AMD's, refuse it",
                                               qualifier),
                                   Basis::own_words);
    finding.hint = fmt::format("remove {}", qualifier);
    if (const auto* alias = type->getAs<TypedefType>())
        lint.note(finding, alias->getDecl()->getLocation(), "the type is declared here");
    else if (parameter.getBeginLoc().isMacroID())
        lint.note(finding, parameter.getBeginLoc(), "the type is written here");
}

bool check_call(Lint& lint, const ClangDiagnostic& error) {
    const std::string& name = error.names.front();
    const bool reads = name.starts_with("read_image");
    if (!reads && !name.starts_with("write_image"))
        return false;
    const std::vector<QualType> types = argument_types(lint, error);
    const char* wrong = reads ? "__write_only" : "__read_only";
    if (std::none_of(types.begin(), types.end(),
                     [&](QualType type) { return contains(type.getCanonicalType().getAsString(), wrong); }))
        return false;
    lint.report(error.location, fmt::format("{} is called on an image that is {}", name, wrong)).hint =
        reads ? "declare it read_only" : "declare it write_only; an image is read_only unless it says otherwise";
    return true;
}

bool check_error(Lint& lint, const ClangDiagnostic& error) {
    return std::any_of(error.types.begin(), error.types.end(), [](QualType type) { return type->isImageType(); }) &&
           report_as_worded(lint, error, "an image can only be a parameter, which is passed on as it is");
}

bool check_access(Lint& lint, const ClangDiagnostic& error) {
    // Where there are no pipes, this follows from the error for that.
    return lint.shared<WrittenText>().word_near(error.location, 1).text == "pipe" ||
           report_as_worded(lint, error, "write read_only or write_only once, and only on an image");
}

const Rule
    rule("image-qualifier",
         {on(check_parameter), on_diagnostics({diag::err_ovl_no_viable_function_in_call}, check_call),
          on_diagnostics({diag::err_opencl_type_can_only_be_used_as_function_parameter,
                          diag::err_opencl_pointer_to_type, diag::err_opencl_invalid_type_array,
                          diag::err_opencl_type_struct_or_union_field, diag::err_typecheck_convert_incompatible},
                         check_error),
          on_diagnostics({diag::err_opencl_invalid_access_qualifier, diag::err_opencl_multiple_access_qualifiers},
                         check_access)});

} // namespace
} // namespace clport::image_qualifier_rule
