#include "backends/clang/errors/clang_errors.hpp"

#include <fmt/format.h>

namespace clport::double_with_float_vector_rule {
namespace {

using namespace clang;

bool check(Lint& lint, const ClangDiagnostic& error) {
    if (error.types.size() != 2)
        return false;
    const bool is_left_vector = error.types[0]->isVectorType();
    const QualType vector = error.types[is_left_vector ? 0 : 1];
    if (!is_double(error.types[is_left_vector ? 1 : 0]))
        return false;
    lint.report(error.location,
                fmt::format("a double cannot be an operand beside a {}, so devices with doubles refuse this",
                            type_name(vector)))
        .hint = fmt::format("write a float constant, or cast the scalar to {}", type_name(scalar_of(vector)));
    return true;
}

const Rule rule("double-with-float-vector",
                {on_diagnostics({diag::err_opencl_scalar_type_rank_greater_than_vector_type}, check)});

} // namespace
} // namespace clport::double_with_float_vector_rule
