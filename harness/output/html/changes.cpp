#include "output/html/changes.hpp"

#include <functional>
#include <tuple>

namespace clport {
namespace {

using Entries = std::vector<const Entry*>;
using CheckKey = std::tuple<Stage, std::string_view, std::string_view, std::string_view>;

CheckKey key_of(const Check& check) {
    return {check.stage, check.group, check.subject, check.on};
}

/// Of a check that merged results hold twice, the graver grade.
std::map<CheckKey, Grade> grades_of(const Results& results) {
    std::map<CheckKey, Grade> grades;
    for (const Check& check : results.checks) {
        Grade& gravest = grades.try_emplace(key_of(check), Grade::skip).first->second;
        gravest = std::min(gravest, grade_of(check));
    }
    return grades;
}

Entries pointers_to(const std::vector<Entry>& entries) {
    Entries pointers;
    pointers.reserve(entries.size());
    for (const Entry& entry : entries)
        pointers.push_back(&entry);
    return pointers;
}

/// Removes from both lists the pairs that agree in rule, file and `trait`. An empty trait agrees with none.
void cancel_pairs(Entries& before, Entries& after, const std::function<std::string(const Finding&)>& trait) {
    const auto key = [&](const Entry* entry) {
        return std::tuple(trait(entry->finding), entry->finding.rule, entry->finding.place.file);
    };
    std::multimap<decltype(key(nullptr)), const Entry*> waiting;
    for (const Entry* entry : before) {
        if (!trait(entry->finding).empty())
            waiting.emplace(key(entry), entry);
    }
    std::set<const Entry*> paired;
    for (const Entry* entry : after) {
        if (const auto partner = waiting.lower_bound(key(entry));
            partner != waiting.end() && partner->first == key(entry)) {
            paired.insert({entry, partner->second});
            waiting.erase(partner);
        }
    }
    for (Entries* entries : {&before, &after})
        std::erase_if(*entries, [&](const Entry* entry) { return paired.contains(entry); });
}

/// Goes by the old line's number, which is right unless the lines above it have changed too.
bool is_uncompiled(const Place& place, const Results& results) {
    return std::ranges::any_of(results.unchecked, [&](const UncheckedCode& code) {
        return code.file == place.file && code.line <= place.line && place.line <= code.end_line;
    });
}

} // namespace

Changes changes_between(const Results& old_results, const std::vector<Entry>& old_entries, const Results& results,
                        const std::vector<Entry>& entries) {
    Entries before = pointers_to(old_entries);
    Entries after = pointers_to(entries);
    cancel_pairs(before, after, &Finding::fingerprint);
    cancel_pairs(before, after,
                 [](const Finding& finding) { return to_string(finding.place) + ": " + finding.message; });
    cancel_pairs(before, after,
                 [](const Finding& finding) { return finding.fingerprint.empty() ? finding.message : ""; });
    for (Entries* unpaired : {&before, &after})
        std::erase_if(*unpaired, [](const Entry* entry) { return entry->standing == Standing::expected; });

    Changes changes{.added = {after.begin(), after.end()}};
    const auto grades = grades_of(results);
    std::set<CheckKey> hindered;
    for (const Check& check : results.checks) {
        // Older results have no gaps to say so.
        if (!check.gaps.empty() || std::ranges::count(check.findings, "syntax-error", &Finding::rule) > 0)
            hindered.insert(key_of(check));
    }
    const auto ran_again = [&](const Check* check) {
        const auto now = grades.find(key_of(*check));
        return now != grades.end() && !hindered.contains(now->first) &&
               (now->second == Grade::fail || (now->second >= Grade::warning && now->second != Grade::skip));
    };
    for (const Entry* entry : before)
        (std::ranges::any_of(entry->checks, ran_again) && !is_uncompiled(entry->finding.place, results)
             ? changes.fixed
             : changes.unchecked)
            .push_back(entry);

    const auto old_grades = grades_of(old_results);
    for (const Check& check : results.checks) {
        const auto old = old_grades.find(key_of(check));
        if (old != old_grades.end() && old->second != grades.at(key_of(check)))
            changes.earlier[&check] = old->second;
    }
    return changes;
}

} // namespace clport
