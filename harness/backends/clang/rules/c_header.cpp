#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/written_text.hpp"

#include <fmt/format.h>

namespace clport::c_header_rule {
namespace {

using namespace clang;

const Strings c_headers =
    words("assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h "
          "math.h setjmp.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h "
          "string.h tgmath.h time.h wchar.h wctype.h");

/// Under an #if, a missing header more likely shows that the host's branch was taken for want of a -D.
bool check_missing(Lint& lint, const ClangDiagnostic& error) {
    if (!contains(c_headers, error.names.front()) || lint.shared<WrittenText>().is_conditional(error.location))
        return false;
    lint.report(error.location, fmt::format("{} is a header of C, which OpenCL C does not have", error.names.front()))
        .hint = "remove the line, or put it under #ifndef __OPENCL_VERSION__";
    lint.shared<UnclaimedErrors>().causes.push_back(&error);
    return true;
}

const Rule rule("c-header", {on_diagnostics({diag::err_pp_file_not_found}, check_missing)});

} // namespace
} // namespace clport::c_header_rule
