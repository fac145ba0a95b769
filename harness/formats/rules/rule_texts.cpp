#include "formats/rules/rule_texts.hpp"

#include "platform/installation.hpp"

namespace clport {

RuleText rule_text(const std::string& id) {
    const RuleFacts& facts = rule_facts(id);
    const std::string page = read_text(installed_data("rules") / (id + ".md"));
    const std::string help(trim(std::string_view(page).substr(page.find('\n') + 1)));
    return {facts.summary, help, facts.severity, facts.stages, facts.needs_memory_watch};
}

void add_rule_texts(Results& results) {
    for (const Check& check : results.checks) {
        for (const Finding& finding : check.findings) {
            if (!results.rules.contains(finding.rule) && contains(rule_ids(), finding.rule))
                results.rules[finding.rule] = rule_text(finding.rule);
        }
    }
}

Strings read_rule_ids(const TomlValue& table, std::string_view key) {
    for (const TomlValue& id : table.list(key)) {
        if (!contains(rule_ids(), id.string()))
            id.fail(unknown_name("rule", id.string(), rule_ids()));
    }
    return table.strings(key);
}

} // namespace clport
