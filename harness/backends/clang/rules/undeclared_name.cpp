#include "backends/clang/errors/root_errors.hpp"

#include <fmt/format.h>

namespace clport::undeclared_name_rule {
namespace {

using namespace clang;

std::string hint_for(Lint& lint, const std::string& name) {
    if (std::string hint = foreign_name_hint(name); !hint.empty())
        return hint;
    if (const std::string meant = name_meant(lint, name); !meant.empty())
        return fmt::format("did you mean {}?", meant);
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
        finding->hint = hint_for(lint, root.name);
    }
}

const Rule rule("undeclared-name", {at_end(check)});

} // namespace
} // namespace clport::undeclared_name_rule
