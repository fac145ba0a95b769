#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"

namespace clport::syntax_error_rule {
namespace {

using namespace clang;

void check(Lint& lint) {
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::syntax))
        report_as_worded(lint, *root.error, "");
}

const Rule rule("syntax-error", {at_end(check)});

} // namespace
} // namespace clport::syntax_error_rule
