#include "cli/command.hpp"
#include "formats/rules/rule_texts.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

int explain_rules(const Strings& ids) {
    for (const std::string& id : ids)
        fmt::print("# {}\n\n{}\n", id, rule_text(id).help);
    if (ids.empty()) {
        for (const RuleFacts& rule : rule_table())
            fmt::print("{:<28} {:<8} {}\n", rule.id, name_of(rule.severity), rule.summary);
    }
    return exit_passed;
}

const CommandRegistration explain("explain", "Explain a rule, with a bad and a good example",
                                  {"clport explain double-literal", "clport explain"},
                                  [](Arguments& arguments) -> Action {
                                      const auto ids = std::make_shared<Strings>();
                                      arguments.positional("RULE", *ids, "A rule's id; without one, all are listed");
                                      return [=] { return explain_rules(*ids); };
                                  });

} // namespace
} // namespace clport
