#include "backends/clang/rule.hpp"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

namespace clport::bare_inline_rule {
namespace {

using namespace clang;

void check(Lint& lint, const FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody() || !function.isInlineSpecified() || !function.isExternallyVisible() ||
        function.isInvalidDecl() || is_kernel(function) || function.hasAttr<AlwaysInlineAttr>())
        return;
    // A later `extern` declaration gives it a body, as a later call needs one.
    lint.rely_on_callers();
    if (function.isInlineDefinitionExternallyVisible())
        return;
    // OpenCL C 1.1 refuses `static`, and Clang then goes on as if it were not there.
    if (!function.isUsed() || (lint.parse().first_error() != nullptr && !lint.has_version(120)))
        return;
    const Parse& parse = lint.parse();
    // A macro that says `inline` is the one place to mend.
    const bool is_by_macro =
        function.getBeginLoc().isMacroID() && contains(parse.spelling(function.getBeginLoc()), "inline");
    Finding& finding = lint.report(is_by_macro ? function.getBeginLoc() : function.getLocation(),
                                   "a function that is only inline has no body to link, so it is an undefined symbol "
                                   "wherever a driver does not inline it");
    finding.hint = lint.has_version(120) ? "write static inline" : "remove inline";
    if (!is_by_macro && parse.place(function.getBeginLoc()).line != finding.place.line)
        lint.note(finding, function.getBeginLoc(), "the definition starts here");
}

const Rule rule("bare-inline", {on(check)});

} // namespace
} // namespace clport::bare_inline_rule
