#pragma once

// Guesses that differ from a given one in one respect, the likeliest first.

#include "backends/simulator/made_up/guess.hpp"

namespace clport::simulator {

using Guesses = std::vector<Guess>;

/// What every kernel is tried with: a partial last group, more data than work-items, other numbers, and each value that
/// a hint lists.
Guesses usual_changes(const Guess& base, const Subject& subject);

/// Those that may make a loop run again, and so put its last accesses before its first.
Guesses longer_loops(const Guess& base, const Subject& subject);

/// Those that may make a branch go the other way.
Guesses changes_for_branch(const Guess& base, Register condition, const Subject& subject);

/// Other shapes, and other values of the inputs in `sources` and then of those that decide a branch. What a hint gives
/// stays.
Guesses changes_of_launch(const Guess& base, const Influences& sources, const Subject& subject);

/// The same launch with other data in every buffer.
Guesses changes_of_data(const Guess& base);

/// `one`, with the inputs and the data in which `other` differs from `base`.
Guess crossed(const Guess& one, const Guess& other, const Guess& base);
/// With less to do.
Guess shrunk(const Guess& base, const Subject& subject);

} // namespace clport::simulator
