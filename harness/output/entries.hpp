#pragma once

#include "model/results/results.hpp"
#include "model/rules.hpp"

namespace clport {

/// A check's status, with the distinctions that a reader needs. The gravest comes first.
enum class Grade { fail, crash, timeout, error, unconfigured, warning, baselined, xfail, pass, skip };

Grade grade_of(const Check& check);

/// As it reads after a count, such as "timed out".
std::string_view phrase_for(Grade grade);

/// Whether the check was cut short, or failed with no finding to say why. Its reason must then be shown.
bool is_unexplained(const Check& check, Severity fail_on);

/// What an entry means for the run. The gravest comes first.
enum class Standing { error, unconfigured, warning, advice, baselined, expected };

/// One line of a report: a fault with every check that raised it, or unexplained checks of one subject and reason.
struct Entry {
    /// With the notes of all the checks, and a fix only if they agree on it. For unexplained checks, the rule is
    /// their status, the place their subject and the message their reason.
    Finding finding;
    bool has_rule = true;
    Standing standing = Standing::expected;
    std::vector<const Check*> checks;
    /// The finding as each of the checks has it; none for unexplained checks.
    std::vector<const Finding*> raised;
    /// The targets and devices of the checks.
    Strings on;
};

/// The gravest first, and then by place. They point into `results`.
std::vector<Entry> entries_of(const Results& results);

/// Whether it asks for attention: neither the baseline nor an expectation holds it.
bool is_open(const Entry& entry);

/// That of its rule. A check that was cut short counts as a refusal.
Harm harm_of(const Finding& finding);

/// The finding's place, or the subject where it has none.
Place place_of(const Entry& entry);

/// The message, the hint and where it applies, as plain text of bounded size.
std::string describe(const Entry& entry);

CLPORT_DECLARE_JSON_ENUM(Grade);
CLPORT_DECLARE_JSON_ENUM(Standing);

} // namespace clport
