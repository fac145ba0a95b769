#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"

namespace clport::compile_error_rule {
namespace {

using namespace clang;

void check(Lint& lint) {
    Place last;
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::other)) {
        // A second error on a line mostly says the first again.
        Place line = lint.parse().place_of_use(root.location);
        line.column = 0;
        if (line != last || line.file.empty())
            report_as_worded(lint, *root.error, "");
        last = line;
    }
}

const Rule rule("compile-error", {at_end(check)});

} // namespace
} // namespace clport::compile_error_rule
