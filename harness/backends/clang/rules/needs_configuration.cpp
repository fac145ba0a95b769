#include "backends/clang/errors/root_errors.hpp"

#include <fmt/format.h>

#include <span>

namespace clport::needs_configuration_rule {
namespace {

using namespace clang;

constexpr std::size_t most_names_shown = 12;

std::string listed(Strings names) {
    if (const std::size_t count = names.size(); count > most_names_shown) {
        names.resize(most_names_shown);
        names.push_back(fmt::format("{} more", count - most_names_shown));
    }
    return in_prose(names);
}

/// The macros that these errors want, with those of which any one will do as "either A or B".
std::string wanted_macros(Lint& lint, std::span<const RootError> roots) {
    Strings items;
    Strings named;
    for (const RootError& root : roots) {
        Strings macros = root.lack.macros;
        std::erase_if(macros, [&](const std::string& macro) { return contains(named, macro); });
        append(named, macros);
        if (macros.size() > 1 && lint.shared<WrittenText>().are_alternatives(macros))
            items.push_back("either " + join(macros, " or "));
        else
            append(items, macros);
    }
    return listed(items);
}

std::string note_for(Lint& lint, const RootError& root) {
    if (root.name.empty())
        return "the program stops here: " + root.error->message;
    if (root.lack.macros.empty())
        return root.error->message;
    return contains(root.lack.macros, root.name)
               ? root.name + " is not defined"
               : fmt::format("{} is declared only under an #if on {}", root.name, wanted_macros(lint, {&root, 1}));
}

std::string message_for(Lint& lint, std::span<const RootError> roots) {
    const RootError& first = roots.front();
    const Strings& headers = lint.answer().missing_headers;
    const Strings& macros = lint.answer().missing_macros;
    if (!headers.empty())
        return fmt::format("the program needs the header{} {}", headers.size() > 1 ? "s" : "", listed(headers));
    if (macros.empty())
        return "the program refuses these options: #error " + first.error->message;
    std::string message = fmt::format("the program needs a -D for {}", wanted_macros(lint, roots));
    if (first.name.empty())
        return fmt::format("{}, and stops at #error {}", message, first.error->message);
    return contains(macros, first.name) ? message : fmt::format("{}, to declare {}", message, first.name);
}

std::string hint_for(const LintAnswer& answer) {
    if (!answer.missing_headers.empty())
        return "pass its folder with -I, or as `include` in clport.toml";
    return fmt::format("pass {} as the application does, or set `options` or `prelude` in clport.toml",
                       answer.missing_macros.empty() ? "the options" : "-D" + answer.missing_macros.front() + "=VALUE");
}

void check(Lint& lint) {
    std::vector<RootError> roots = lint.shared<RootErrors>().of_kind(RootError::Kind::configuration);
    const auto is_header = [](const RootError& root) { return !root.name.empty() && root.lack.macros.empty(); };
    // A missing header may well define the rest.
    if (std::any_of(roots.begin(), roots.end(), is_header))
        std::erase_if(roots, std::not_fn(is_header));
    if (roots.empty())
        return;
    LintAnswer& answer = lint.answer();
    for (const RootError& root : roots) {
        if (is_header(root))
            add_once(answer.missing_headers, root.name);
        for (const std::string& macro : root.lack.macros)
            add_once(answer.missing_macros, macro);
    }
    Finding& finding = lint.report(roots.front().location, message_for(lint, roots));
    finding.hint = hint_for(answer);
    Strings noted{roots.front().name};
    for (const RootError& root : roots) {
        if (noted.size() < most_names_shown && !contains(noted, root.name)) {
            noted.push_back(root.name);
            lint.note(finding, root.location, note_for(lint, root));
        }
    }
}

const Rule rule("needs-configuration", {at_end(check)});

} // namespace
} // namespace clport::needs_configuration_rule
