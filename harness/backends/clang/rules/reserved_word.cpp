#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/written_text.hpp"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace clport::reserved_word_rule {
namespace {

using namespace clang;

const Strings operator_words = words("and and_eq bitand bitor compl not not_eq or or_eq xor xor_eq");
const Strings later_keywords = words("generic pipe");

bool is_reserved_type(std::string_view name) {
    static const llvm::Regex pattern("^(complex|imaginary|ulonglong|quad|(bool|quad|ulonglong)(2|3|4|8|16)|"
                                     "(float|double)(2|3|4|8|16)x(2|3|4|8|16))$");
    return pattern.match(name);
}

/// Compilers declare the reserved types at program scope, where a local name only hides them.
bool could_clash_with_type(const Lint& lint, const NamedDecl& declaration) {
    return isa<TypedefNameDecl>(declaration) || (lint.function() == nullptr && isa<FunctionDecl, VarDecl>(declaration));
}

void warn(Lint& lint, const NamedDecl& declaration, std::string_view why) {
    Finding& finding = lint.report(declaration.getLocation(), fmt::format("{} {}", name_of(declaration), why));
    finding.severity = Severity::warning;
    finding.hint = "choose another name";
}

void report_keyword(Lint& lint, SourceLocation location, std::string_view name) {
    lint.report(location, fmt::format("{} is a keyword of OpenCL C, and cannot be a name", name)).hint =
        "choose another name";
}

void check_name(Lint& lint, const NamedDecl& declaration) {
    const std::string_view name = name_of(declaration);
    if (name.size() < 2 || !declaration.isCanonicalDecl())
        return;
    if (contains(operator_words, name))
        warn(lint, declaration,
             "is an operator in C++, and compilers built on C++, such as PowerVR's, refuse it as a name");
    else if (contains(later_keywords, name) && !lint.shared<WrittenText>().is_conditional(declaration.getLocation()))
        report_keyword(lint, declaration.getLocation(), name);
    else if (name == "uniform")
        warn(lint, declaration, "is reserved as a keyword of OpenCL C, so a compiler may refuse it as a name");
    else if (could_clash_with_type(lint, declaration) && is_reserved_type(name))
        warn(lint, declaration, "is the name of a type that OpenCL C reserves, and some compilers refuse it");
}

void check_errors(Lint& lint) {
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::keyword_as_name))
        report_keyword(lint, root.location, root.name);
}

const Rule rule("reserved-word", {on(check_name), at_end(check_errors)});

} // namespace
} // namespace clport::reserved_word_rule
