#include "model/rules.hpp"

#include <algorithm>

namespace clport {

const Strings& rule_ids() {
    static const Strings ids = [] {
        Strings all;
        for (const RuleFacts& rule : rule_table())
            all.push_back(rule.id);
        return all;
    }();
    return ids;
}

const RuleFacts* find_rule(std::string_view id) {
    const auto found = std::ranges::find(rule_table(), id, &RuleFacts::id);
    return found == rule_table().end() ? nullptr : &*found;
}

const RuleFacts& rule_facts(std::string_view id) {
    if (const RuleFacts* rule = find_rule(id))
        return *rule;
    throw InputError(unknown_name("rule", id, rule_ids()));
}

} // namespace clport
