#include "input/rule_texts.hpp"

#include "support/glob.hpp"
#include "support/installation.hpp"

namespace clport {
namespace {

/// Reads a line such as "Stage: lint, run on Oclgrind. Severity: error."
void read_facts(std::string_view line, RuleText& text) {
    const std::size_t split_at = std::min(line.find("Severity:"), line.size());
    for (const Stage stage : {Stage::lint, Stage::layout, Stage::build, Stage::run}) {
        if (contains(line.substr(0, split_at), name_of(stage)))
            text.stages.push_back(stage);
    }
    text.needs_oclgrind = contains(line, "on Oclgrind");
    for (const Severity severity : {Severity::advice, Severity::warning, Severity::error}) {
        if (line.substr(split_at).starts_with("Severity: " + name_of(severity)))
            text.severity = severity;
    }
}

} // namespace

const Strings& rule_ids() {
    static const Strings ids = [] {
        Strings found;
        for (const fs::path& page : glob("*.md", installed_data("rules")))
            found.push_back(page.stem());
        std::erase(found, "README");
        std::ranges::sort(found);
        return found;
    }();
    return ids;
}

RuleText rule_text(const std::string& id) {
    if (!contains(rule_ids(), id))
        throw InputError(unknown_name("rule", id, rule_ids()));
    const std::string page = read_text(installed_data("rules") / (id + ".md"));
    RuleText text;
    text.help = trim(std::string_view(page).substr(page.find('\n') + 1));
    text.summary = join(words(text.help.substr(0, text.help.find("\n\n"))), " ");
    for (const std::string_view line : lines(text.help)) {
        if (line.starts_with("Stage:"))
            read_facts(line, text);
    }
    return text;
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
