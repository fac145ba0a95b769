#pragma once

#include "output/entries.hpp"
#include "output/omissions.hpp"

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

/// A run is incomplete where no fault was found but not everything was checked.
enum class Tone { pass, fail, incomplete };

/// What the page and the job summary say first.
struct Verdict {
    Tone tone = Tone::incomplete;
    std::string sentence;
    /// What else keeps the run from being a success.
    Strings objections;
    /// What was not checked and fails nothing, besides the omissions.
    Strings caveats;
    /// Such as "12 found, 10 linted, 10 built, 2 run"; may be empty.
    std::string kernels;
    std::vector<Omission> omissions;
    std::map<Grade, std::size_t> counts;
    /// Errors first; of those the most harmful, and then the one behind most failures.
    std::vector<Cause> causes;
};

Verdict verdict_on(const Results& results, const std::vector<Entry>& entries);

CLPORT_DECLARE_JSON_ENUM(Tone);

} // namespace clport
