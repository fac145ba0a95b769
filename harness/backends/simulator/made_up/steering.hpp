#pragma once

#include "backends/simulator/made_up/trials.hpp"

namespace clport::simulator {

/// The branches that a trial has reached, and that have a way out to code which none has run.
std::vector<Position> open_branches(const Trials& trials);

/// Adds launches that may reach new code, until none is left to try or `budget` instructions are spent.
void steer(Trials& trials, std::uint64_t budget);

/// What lies between two barriers may depend on several choices at once. So each launch that reached new code or a new
/// barrier interval is crossed with the earlier such ones, for as long as that reaches more and `budget` lasts.
void steer_across_barriers(Trials& trials, const Guess& base, std::uint64_t budget);

} // namespace clport::simulator
