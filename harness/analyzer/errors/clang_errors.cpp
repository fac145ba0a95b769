#include "analyzer/errors/clang_errors.hpp"

namespace clport {

namespace diag = clang::diag;

const std::vector<unsigned>& undeclared_name_errors() {
    static const std::vector<unsigned> ids{diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
                                           diag::err_undeclared_use, diag::err_unknown_typename,
                                           diag::err_unknown_typename_suggest};
    return ids;
}

std::string undeclared_name(const ClangDiagnostic& error) {
    return contains(undeclared_name_errors(), error.id) && !error.names.empty() ? error.names.front() : "";
}

const std::vector<unsigned>& half_errors() {
    static const std::vector<unsigned> ids{diag::err_opencl_half_declaration, diag::err_opencl_half_load_store,
                                           diag::err_opencl_cast_to_half,     diag::err_half_const_requires_fp16,
                                           diag::err_opencl_invalid_param,    diag::err_opencl_invalid_return,
                                           diag::err_bad_kernel_param_type};
    return ids;
}

bool is_about_half(const ClangDiagnostic& error) {
    return error.types.empty() ||
           scalar_of(clang::QualType(error.types.front()->getBaseElementTypeUnsafe(), 0))->isHalfType();
}

bool is_syntax_error(const ClangDiagnostic& error) {
    using Ids = clang::DiagnosticIDs;
    return error.is_error && Ids::getCategoryNameFromID(Ids::getCategoryNumberForDiag(error.id)) == "Parse Issue" &&
           error.id != diag::err_opencl_unknown_type_specifier;
}

bool follows_syntax_error(const Lint& lint, const ClangDiagnostic& error) {
    return std::any_of(lint.parse().diagnostics().data(), &error, is_syntax_error);
}

std::vector<clang::QualType> unmatched_types(const ClangDiagnostic& error) {
    std::vector<clang::QualType> types;
    for (const ClangDiagnostic& note : error.notes) {
        if (!note.types.empty() && !note.types.front().isNull())
            add_once(types, note.types.front());
    }
    return types;
}

bool report_as_worded(Lint& lint, const ClangDiagnostic& error, std::string hint) {
    if (follows_syntax_error(lint, error))
        return true;
    Finding& finding = lint.report(error.location, error.message);
    finding.hint = std::move(hint);
    for (const ClangDiagnostic& note : error.notes) {
        if (note.location != error.location)
            lint.note(finding, note.location, note.message);
    }
    return true;
}

} // namespace clport
