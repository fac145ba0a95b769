#include "analyzer/rule.hpp"
#include "analyzer/unclaimed_errors.hpp"

namespace clport {
namespace {

void check(Lint& lint) {
    for (const ClangDiagnostic* error : lint.shared<UnclaimedErrors>().errors)
        lint.report(error->location, error->message);
}

const Rule rule("compile-error", Severity::error, {at_end(check)});

} // namespace
} // namespace clport
