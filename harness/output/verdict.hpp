#pragma once

#include "output/entries.hpp"

namespace clport {

/// The open entries of one rule.
struct Cause {
    std::string rule;
    std::string summary;
    /// The gravest, and of those the one that most checks raised.
    const Entry* example = nullptr;
    std::size_t entries = 0;
    /// The checks that raised it and did not pass.
    std::size_t failed_checks = 0;
    Strings on;
};

/// What the page and the job summary say first.
struct Verdict {
    /// "pass", "fail", or "incomplete" where no fault was found but not everything was checked.
    std::string tone;
    std::string sentence;
    /// What was not checked, and why.
    Strings remarks;
    std::map<Grade, std::size_t> counts;
    /// The one behind most failures first.
    std::vector<Cause> causes;
};

Verdict verdict_on(const Results& results, const std::vector<Entry>& entries);

/// The names of the structs that have no partner on the host, sorted.
Strings unpaired_structs(const Results& results);

/// Whether any check was not skipped.
bool checked_anything(const Results& results);

} // namespace clport
