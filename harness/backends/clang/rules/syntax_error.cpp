#include "analyzer/errors/clang_errors.hpp"
#include "analyzer/errors/root_errors.hpp"

namespace clport {
namespace {

using namespace clang;

void check(Lint& lint) {
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::syntax))
        report_as_worded(lint, *root.error, "");
}

const Rule rule("syntax-error", Severity::error, {at_end(check)});

} // namespace
} // namespace clport
