#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/written_text.hpp"

#include <fmt/format.h>

namespace clport::vector_initialiser_rule {
namespace {

using namespace clang;

void check_comma(Lint& lint, const CastExpr& cast) {
    if (cast.getCastKind() != CK_VectorSplat)
        return;
    const auto* comma = dyn_cast<BinaryOperator>(cast.getSubExpr()->IgnoreParenCasts());
    if (comma == nullptr || !comma->isCommaOp() || comma->getLHS()->HasSideEffects(lint.ast(), false))
        return;
    lint.report(comma->getBeginLoc(), "these are C's comma operators, so every element gets the last value").hint =
        fmt::format("write ({})(a, b, ...), with one pair of parentheses around the values", type_name(cast.getType()));
}

bool check_count(Lint& lint, const ClangDiagnostic& error) {
    return contains(error.message, "vector") &&
           report_as_worded(lint, error, "give one scalar, or exactly one value for each element");
}

/// `float4(a, b, c, d)`, as in shading languages.
bool check_constructor(Lint& lint, const ClangDiagnostic& error) {
    WrittenText& text = lint.shared<WrittenText>();
    const std::string_view type = text.word_near(error.location, 0).text;
    if (text.word_near(error.location, 1).text != "(" || !contains("23468", type.substr(type.size() - 1)))
        return false;
    lint.report(error.location, fmt::format("OpenCL C has no constructors such as {}(...)", type)).hint =
        fmt::format("write ({})(...)", type);
    lint.shared<UnclaimedErrors>().causes.push_back(&error);
    return true;
}

const Rule rule("vector-initialiser",
                {on(check_comma),
                 on_diagnostics({diag::err_vector_incorrect_num_initializers, diag::err_excess_initializers,
                                 diag::err_incorrect_number_of_vector_initializers},
                                check_count),
                 on_diagnostics({diag::err_unexpected_typedef}, check_constructor)});

} // namespace
} // namespace clport::vector_initialiser_rule
