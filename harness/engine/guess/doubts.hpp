#pragma once

// A guess never accuses: what is made of findings and errors that may rest on one.

#include "engine/guess/search.hpp"

#include <optional>

namespace clport::guess {

/// The `needs-configuration` finding for a program whose errors may come from what was assumed or cannot be seen.
/// Nothing where it has no errors, or where they are its own.
std::optional<Finding> lack_of(const Outcome& outcome, Search& search);

/// The program under other guesses that are as plausible.
std::vector<Program> rivals_of(const Guess& guess, Search& search);

/// Drops the findings that rest on a guess and do not hold under its rivals, and makes warnings of those that do.
void weigh_findings(LintAnswer& answer, const Program& program, const Target& target, Workbench& bench);

/// Why a stage that needs the real program must leave this one alone; empty if all of it is surer than `doubt`.
std::string guessed_reason(const Program& program, Footing doubt);

/// What to run so that the program is seen as the application builds it.
std::string record_advice(const fs::path& file);

} // namespace clport::guess
