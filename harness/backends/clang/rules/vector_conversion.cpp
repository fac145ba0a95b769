#include "backends/clang/errors/clang_errors.hpp"

namespace clport::vector_conversion_rule {
namespace {

using namespace clang;

bool is_vector(QualType type) {
    return !type.isNull() && type->isVectorType();
}

bool check(Lint& lint, const ClangDiagnostic& error) {
    // The same error with a double is double-with-float-vector's.
    return std::any_of(error.types.begin(), error.types.end(), is_vector) &&
           report_as_worded(lint, error,
                            "vectors are never converted by a cast or in silence: call convert_TYPE, or "
                            "give both sides one type");
}

const Rule
    rule("vector-conversion",
         {on_diagnostics({diag::err_opencl_implicit_vector_conversion, diag::err_invalid_conversion_between_ext_vectors,
                          diag::err_typecheck_vector_not_convertable, diag::err_typecheck_convert_incompatible,
                          diag::err_opencl_scalar_type_rank_greater_than_vector_type,
                          diag::err_invalid_conversion_between_vector_and_integer,
                          diag::err_invalid_conversion_between_vector_and_scalar},
                         check)});

} // namespace
} // namespace clport::vector_conversion_rule
