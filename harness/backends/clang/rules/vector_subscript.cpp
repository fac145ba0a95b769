#include "backends/clang/rule.hpp"
#include "backends/clang/written_text.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <fmt/format.h>

namespace clport::vector_subscript_rule {
namespace {

using namespace clang;

void check_subscript(Lint& lint, const ArraySubscriptExpr& subscript) {
    const auto* vector = subscript.getLHS()->getType()->getAs<ExtVectorType>();
    if (vector == nullptr)
        return;
    const std::optional<std::int64_t> index = constant_integer(*subscript.getRHS(), lint.ast());
    Finding& finding = lint.report(subscript.getRBracketLoc(),
                                   "OpenCL C has no [] on vectors, and compilers not built on Clang refuse it");
    if (!index || *index < 0 || *index >= vector->getNumElements()) {
        finding.hint = "store the vector into an array with vstore, and index that";
        return;
    }
    const std::string component = fmt::format(".s{:x}", *index);
    finding.hint = "write " + component;
    // A macro may be used on an array too, or get another index in another variant.
    const Expr& written = *subscript.getRHS()->IgnoreImpCasts();
    if (!isa<IntegerLiteral>(written) || written.getExprLoc().isMacroID() || subscript.getRBracketLoc().isMacroID())
        return;
    const WrittenText::Word opening = lint.shared<WrittenText>().word_near(written.getExprLoc(), -1);
    const Place start = lint.parse().place(opening.location);
    if (opening.text == "[" && start.line == finding.place.line)
        finding.fix = {{start, finding.place.column - start.column + 1, component}};
}

bool check_colour(Lint& lint, const ClangDiagnostic& warning) {
    if (!lint.has_version(300))
        lint.report(warning.location, "the components r, g, b and a exist only from OpenCL C 3.0 on").hint =
            "write x, y, z and w";
    return true;
}

const Rule rule("vector-subscript",
                {on(check_subscript), on_diagnostics({diag::ext_opencl_ext_vector_type_rgba_selector}, check_colour)});

} // namespace
} // namespace clport::vector_subscript_rule
