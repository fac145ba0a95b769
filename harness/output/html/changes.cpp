#include "output/html/changes.hpp"

#include "output/html/worsening.hpp"

#include <functional>
#include <tuple>

namespace clport {
namespace {

using Entries = std::vector<const Entry*>;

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

/// Of the finding in each of its checks, and of those that it stands for.
Strings fingerprints_of(const Entry& entry) {
    std::set<std::string> all;
    for (const Finding* finding : entry.raised) {
        all.insert(finding->fingerprint);
        for (const Finding& other : finding->further)
            all.insert(other.fingerprint);
    }
    all.erase("");
    return {all.begin(), all.end()};
}

/// Finds the old entry that each new one continues.
class Pairing {
public:
    Pairing(const std::vector<Entry>& old_entries, const std::vector<Entry>& entries)
        : before(pointers_to(old_entries)), after(pointers_to(entries)) {
        pair_by([](const Entry& entry) {
            const Finding& finding = entry.finding;
            return finding.fingerprint.empty() ? Strings() : Strings{finding.fingerprint + finding.message};
        });
        pair_by(fingerprints_of);
        pair_by(
            [](const Entry& entry) { return Strings{to_string(entry.finding.place) + ": " + entry.finding.message}; });
        pair_by([](const Entry& entry) {
            return entry.finding.fingerprint.empty() ? Strings{entry.finding.message} : Strings();
        });
    }

    /// Those without a partner.
    Entries before;
    Entries after;
    /// The old one first.
    std::vector<std::pair<const Entry*, const Entry*>> pairs;

private:
    /// Pairs entries that agree in rule, file and one of their traits.
    void pair_by(const std::function<Strings(const Entry&)>& traits) {
        const auto key = [](const Entry* entry, const std::string& trait) {
            return std::tuple(trait, entry->finding.rule, entry->finding.place.file);
        };
        std::multimap<decltype(key(nullptr, "")), const Entry*> waiting;
        for (const Entry* entry : before) {
            for (const std::string& trait : traits(*entry))
                waiting.emplace(key(entry, trait), entry);
        }
        std::set<const Entry*> paired;
        for (const Entry* entry : after) {
            for (const std::string& trait : traits(*entry)) {
                const auto wanted = key(entry, trait);
                for (auto old = waiting.lower_bound(wanted);
                     !paired.contains(entry) && old != waiting.end() && old->first == wanted;
                     old = waiting.erase(old)) {
                    if (paired.insert(old->second).second) {
                        paired.insert(entry);
                        pairs.emplace_back(old->second, entry);
                    }
                }
            }
        }
        for (Entries* entries : {&before, &after})
            std::erase_if(*entries, [&](const Entry* entry) { return paired.contains(entry); });
    }
};

/// Removes the old entries that live on within another: two that now read alike, or one that another now stands for.
void drop_survivors(Entries& gone, const std::vector<Entry>& entries) {
    std::set<std::string> alive;
    for (const Entry& entry : entries) {
        for (const std::string& fingerprint : fingerprints_of(entry))
            alive.insert(fingerprint);
    }
    std::erase_if(gone, [&](const Entry* entry) { return alive.contains(entry->finding.fingerprint); });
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
    auto [before, after, pairs] = Pairing(old_entries, entries);
    drop_survivors(before, entries);
    for (Entries* unpaired : {&before, &after})
        std::erase_if(*unpaired, [](const Entry* entry) { return entry->standing == Standing::expected; });

    Changes changes{.added = {after.begin(), after.end()}};
    for (const auto& [old, entry] : pairs) {
        if (Strings ways = worsening(*old, *entry); !ways.empty() && entry->standing != Standing::expected)
            changes.worse[entry] = std::move(ways);
    }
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
    const auto shows_advice = [&](const Check& check) {
        return contains(repeat_command(results, check), " --advice ");
    };
    const bool advice_is_hidden = std::ranges::count(before, Standing::advice, &Entry::standing) > 0 &&
                                  std::ranges::none_of(results.checks, shows_advice);
    for (const Entry* entry : before) {
        const bool was_looked_for = std::ranges::any_of(entry->checks, ran_again) &&
                                    !is_uncompiled(entry->finding.place, results) &&
                                    !(advice_is_hidden && entry->standing == Standing::advice);
        (was_looked_for ? changes.fixed : changes.unchecked).push_back(entry);
    }

    const auto old_grades = grades_of(old_results);
    for (const Check& check : results.checks) {
        const auto old = old_grades.find(key_of(check));
        if (old != old_grades.end() && old->second != grades.at(key_of(check)))
            changes.earlier[&check] = old->second;
    }
    return changes;
}

} // namespace clport
