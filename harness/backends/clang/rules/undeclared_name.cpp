#include "backends/clang/errors/root_errors.hpp"

#include <fmt/format.h>

namespace clport::undeclared_name_rule {
namespace {

using namespace clang;

std::string hint_for(Lint& lint, const std::string& name, SourceLocation use) {
    if (std::string hint = foreign_name_hint(name); !hint.empty())
        return hint;
    if (const std::string meant = name_meant(lint, name); !meant.empty())
        return fmt::format("did you mean {}?", meant);
    const bool is_called = lint.shared<WrittenText>().word_near(use, 1).text == "(";
    if (std::string hint = builtin_form_hint(name); !hint.empty())
        return hint;
    if (const auto places = lint.shared<WrittenText>().declarations().find(name);
        places != lint.shared<WrittenText>().declarations().end())
        return is_called ? "declare it before this call" : "declare it before this use, in a scope that holds it";
    if (is_called)
        return "define it first; if another file does, #include that, or name it with --prelude or in `sources`";
    return fmt::format("declare it first; if the application supplies it, pass -D{}=VALUE or --prelude", name);
}

void check(Lint& lint) {
    std::map<std::string, Finding*> findings;
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::undeclared_name)) {
        Finding*& finding = findings[root.name];
        if (finding != nullptr) {
            lint.also_at(*finding, root.location);
            continue;
        }
        finding = &lint.report(root.location, fmt::format("{} is not declared", root.name));
        finding->hint = hint_for(lint, root.name, root.location);
    }
}

const Rule rule("undeclared-name", {at_end(check)});

} // namespace
} // namespace clport::undeclared_name_rule
