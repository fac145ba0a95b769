#include "backends/clang/errors/clang_errors.hpp"

namespace clport {
namespace {

namespace diag = clang::diag;

struct FirstSyntaxError {
    explicit FirstSyntaxError(Lint& lint) {
        if (const auto found = llvm::find_if(lint.parse().diagnostics(), is_syntax_error);
            found != lint.parse().diagnostics().end())
            error = &*found;
    }

    const ClangDiagnostic* error = nullptr;
};

} // namespace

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

bool follows_syntax_error(Lint& lint, const ClangDiagnostic& error) {
    const ClangDiagnostic* first = lint.shared<FirstSyntaxError>().error;
    return first != nullptr && first < &error;
}

const std::vector<unsigned>& overload_errors() {
    static const std::vector<unsigned> ids{diag::err_ovl_ambiguous_call, diag::err_ovl_no_viable_function_in_call};
    return ids;
}

std::vector<clang::QualType> argument_types(Lint& lint, const ClangDiagnostic& error) {
    const auto& calls = lint.shared<FailedCalls>().by_location;
    std::vector<clang::QualType> types;
    if (const auto call = calls.find(error.location); call != calls.end()) {
        for (const clang::Expr* argument : call->second->subExpressions().drop_front())
            types.push_back(argument->getType()->isArrayType() ? lint.ast().getArrayDecayedType(argument->getType())
                                                               : argument->getType());
    }
    return types;
}

std::string call_in_types(Lint& lint, const ClangDiagnostic& error) {
    Strings names;
    for (const clang::QualType type : argument_types(lint, error))
        names.push_back(type_name(type));
    return error.names.front() + (names.empty() ? "" : "(" + join(names, ", ") + ")");
}

const clang::Expr* pointer_of_other_type(const clang::CallExpr& call) {
    for (const clang::Expr* argument : call.arguments()) {
        if (!argument->getType()->isPointerType() || !llvm::isa<clang::ImplicitCastExpr>(argument))
            continue;
        const clang::Expr* written = argument->IgnoreParenImpCasts();
        const clang::Type* given = written->getType()->getPointeeOrArrayElementType()->getUnqualifiedDesugaredType();
        const clang::Type* taken = argument->getType()->getPointeeType()->getUnqualifiedDesugaredType();
        if (given == taken || !taken->isArithmeticType() || !given->isArithmeticType() ||
            written->getType()->isIntegerType() || builtin_name(call).empty())
            continue;
        const clang::ASTContext& ast = call.getDirectCallee()->getASTContext();
        if (given->isIntegerType() != taken->isIntegerType() || ast.getTypeSize(given) != ast.getTypeSize(taken))
            return written;
    }
    return nullptr;
}

bool report_as_worded(Lint& lint, const ClangDiagnostic& error, std::string hint) {
    if (follows_syntax_error(lint, error))
        return true;
    // Clang names the address space of the pointer itself, which nobody writes.
    Finding& finding = lint.report(error.location, replace_all(error.message, "*__private'", "*'"));
    finding.hint = std::move(hint);
    for (const ClangDiagnostic& note : error.notes) {
        if (note.location != error.location)
            lint.note(finding, note.location, note.message);
    }
    return true;
}

} // namespace clport
