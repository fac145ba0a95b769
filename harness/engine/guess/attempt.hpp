#pragma once

#include "engine/guess/reading/switches.hpp"

#include <memory>

namespace clport::guess {

/// Preludes are in the order in which they are joined.
using Guess = std::vector<Assumption>;

/// The name of a macro without its parameters, or the key of a hole.
std::string key_of(const Assumption& assumption);

/// Null if it has none of that kind and key.
const Assumption* find_assumption(const Guess& guess, Assumed kind, const std::string& key);

/// In the place of one of the same kind and key, or else at the end.
void assume(Guess& guess, const Assumption& assumption);

/// What is stated wins, so it comes last.
Program with_guess(Program stated, const Guess& guess);

MacroValues macro_values(const Guess& guess);

/// A program under a guess, as far as its tokens show it.
struct Reading {
    Reading(const Program& stated, const Guess& guess, const Surroundings& around);
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;

    /// It leaves out the guess's macros, which are given to each walk.
    Walker walker;
    Walk walk;
    /// With their holes.
    std::vector<std::shared_ptr<const Unit>> pieces;
    Uses uses;
};

} // namespace clport::guess
