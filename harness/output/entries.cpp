#include "output/entries.hpp"

#include "model/json.hpp"
#include "output/excerpts.hpp"

#include <fmt/format.h>

#include <array>
#include <set>
#include <tuple>

namespace clport {
namespace {

Standing standing_of(const Finding& finding, const Check& check) {
    if (check.status == Status::xfail)
        return Standing::expected;
    if (finding.baselined)
        return Standing::baselined;
    if (finding.rule == "needs-configuration")
        return Standing::unconfigured;
    if (finding.severity == Severity::error)
        return Standing::error;
    return finding.severity == Severity::warning ? Standing::warning : Standing::advice;
}

bool has(const Check& check, Standing standing) {
    return std::ranges::any_of(check.findings,
                               [&](const Finding& finding) { return standing_of(finding, check) == standing; });
}

/// Makes one entry of the findings that are equal in rule, place and message.
class Gatherer {
public:
    void add(const Finding& finding, const Check& check, bool has_rule) {
        const auto& [file, line, column] = finding.place;
        const auto [found, is_first] = by_key_.try_emplace({file, line, column, finding.rule, finding.message});
        auto& [entry, noted] = found->second;
        if (is_first) {
            entry = {finding, has_rule};
            entry.finding.notes.clear();
        }
        entry.standing = std::min(entry.standing, standing_of(finding, check));
        entry.finding.severity = std::min(entry.finding.severity, finding.severity);
        if (entry.finding.fix != finding.fix)
            entry.finding.fix.clear();
        for (const Note& note : finding.notes) {
            if (noted.emplace(to_string(note.place), note.message).second)
                entry.finding.notes.push_back(note);
        }
        if (entry.checks.empty() || entry.checks.back() != &check) {
            entry.checks.push_back(&check);
            if (has_rule)
                entry.raised.push_back(&finding);
        }
        add_once(entry.on, check.on);
    }

    std::vector<Entry> take() {
        std::vector<Entry> entries;
        entries.reserve(by_key_.size());
        for (auto& [key, gathered] : by_key_)
            entries.push_back(std::move(gathered.entry));
        std::ranges::stable_sort(entries, {}, &Entry::standing);
        return entries;
    }

private:
    struct Gathered {
        Entry entry;
        std::set<std::pair<std::string, std::string>> noted;
    };
    std::map<std::tuple<std::string, int, int, std::string, std::string>, Gathered> by_key_;
};

} // namespace

CLPORT_DEFINE_JSON_ENUM(Grade, "fail", "crash", "timeout", "error", "unconfigured", "warning", "baselined", "xfail",
                        "pass", "skip")
CLPORT_DEFINE_JSON_ENUM(Standing, "error", "unconfigured", "warning", "advice", "baselined", "expected")

Grade grade_of(const Check& check) {
    switch (check.status) {
    case Status::fail:
        return Grade::fail;
    case Status::crash:
        return Grade::crash;
    case Status::timeout:
        return Grade::timeout;
    case Status::error:
        return has(check, Standing::unconfigured) ? Grade::unconfigured : Grade::error;
    case Status::xfail:
        return Grade::xfail;
    case Status::skip:
        return Grade::skip;
    case Status::pass:
        break;
    }
    if (has(check, Standing::warning))
        return Grade::warning;
    return has(check, Standing::baselined) ? Grade::baselined : Grade::pass;
}

std::string_view phrase_for(Grade grade) {
    static constexpr std::array phrases{"failed",
                                        "crashed",
                                        "timed out",
                                        "not carried out",
                                        "in need of configuration",
                                        "passed with warnings",
                                        "in the baseline",
                                        "failed as expected",
                                        "passed",
                                        "skipped"};
    return phrases.at(static_cast<std::size_t>(grade));
}

bool is_unexplained(const Check& check, Severity fail_on) {
    if (!is_failure(check.status) || has(check, Standing::unconfigured))
        return false;
    if (check.status != Status::fail)
        return !check.reason.empty() || !has(check, Standing::error);
    const bool warning_fails = fail_on != Severity::error || check.reason.empty();
    return !has(check, Standing::error) && !(warning_fails && has(check, Standing::warning));
}

std::vector<Entry> entries_of(const Results& results) {
    Gatherer gatherer;
    for (const Check& check : results.checks) {
        for (const Finding& finding : check.findings)
            gatherer.add(finding, check, true);
        if (is_unexplained(check, results.fail_on)) {
            const std::string cause = fmt::format("{}: {}", name_of(check.stage), phrase_for(grade_of(check)));
            gatherer.add({.rule = name_of(check.status),
                          .place = {check.subject},
                          .message = check.reason.empty() ? cause : check.reason},
                         check, false);
        }
    }
    return gatherer.take();
}

bool is_open(const Entry& entry) {
    return entry.standing < Standing::baselined;
}

Harm harm_of(const Finding& finding) {
    const RuleFacts* rule = find_rule(finding.rule);
    return rule != nullptr ? rule->harm : Harm::refusal;
}

Place place_of(const Entry& entry) {
    return entry.finding.place.file.empty() ? Place{entry.checks.front()->subject} : entry.finding.place;
}

std::string describe(const Entry& entry) {
    const Finding& finding = entry.finding;
    const std::string hint = finding.hint.empty() ? "" : "\n" + abridged(finding.hint, 1000);
    return fmt::format("{}{}\nOn {}.", abridged(finding.message, 2000), hint, abridged(some_of(entry.on), 500));
}

} // namespace clport
