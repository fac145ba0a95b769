#pragma once

// One made-up launch, run and watched.

#include "backends/simulator/machine/observer.hpp"
#include "backends/simulator/made_up/guess.hpp"

#include <deque>
#include <set>

namespace clport::simulator {

/// A fault, for all the times that a trial made it on one line.
struct Sighting {
    Fault fault;
    /// Of the object.
    Space space = Space::own;
    bool is_of_hinted_size = false;
    /// For an overrun, the least linear id in its group of a work-item that made it.
    std::uint32_t lowest_item = ~0U;
    Finding finding;

    /// Whether work-items store to one place through one instruction, which is how a wrong shape usually shows.
    bool is_collision() const {
        return fault.kind == Fault::Kind::race && fault.are_both_writes && fault.position == fault.other;
    }
    /// Whether it is of a kind that a launch which does not suit the kernel's own arrays and barriers makes.
    bool is_misfit() const {
        return fault.kind == Fault::Kind::divergence ||
               (space == Space::local && (fault.are_both_writes || fault.kind == Fault::Kind::overrun));
    }
};

/// How the access at one position was used.
struct Usage {
    std::uint64_t times = 0;
    bool has_several_items = false;
    bool has_repeats = false;
    bool has_several_cells = false;
    /// A hash of who accessed what.
    Bits trace = 0;
};

struct Trial {
    Guess guess;
    /// With the sizes that its buffers grew to.
    MadeUpLaunch launch;
    /// As Machine::blocks_run.
    std::vector<std::uint8_t> exits;
    /// Pairs of barriers that followed each other.
    std::set<std::pair<Position, Position>> intervals;
    std::vector<Sighting> sightings;
    /// The places where it left a buffer or an image whose size was a guess.
    std::size_t strays = 0;
    std::uint64_t cost = 0;
    /// Where it was when it ran out of instructions.
    std::optional<Position> stopped_at;
    bool has_finished_group = false;

    // Only where a fault's accesses were watched.

    std::array<Usage, 2> usage;
    /// Whether one work-item's write and another's access met in a cell, be they ordered or not.
    bool has_sharing = false;
};

/// Whether two sightings are of one fault, as far as their lines tell.
bool is_alike(const Sighting& one, const Sighting& other, const Program& program);

struct Watch {
    /// Whose accesses are followed; may be null.
    const Sighting* suspect = nullptr;
    bool ends_at_fault = false;
};

/// Runs until the launch ends or has executed `limit` instructions.
Trial run_trial(const Guess& guess, const Subject& subject, std::uint64_t limit, const Watch& watch = {});

} // namespace clport::simulator
