#pragma once

// Finds values of macros with which a branch is taken, or an #error is not.

#include "engine/guess/reading/uses.hpp"
#include "engine/guess/reading/walk.hpp"

#include <functional>
#include <optional>

namespace clport::guess {

/// Whether the text speaks of doubles or halves, which not every device has.
bool names_precision(std::string_view text);

class Switches {
public:
    /// `likely` gives the values to try first for a name; none where it may not be set.
    Switches(Walker& walker, const Uses& uses, std::function<Strings(const std::string&)> likely)
        : walker_(walker), uses_(uses), likely_(std::move(likely)) {}

    /// `values`, changed so that the spot is taken with no more #error lines than before; nothing if no way is found.
    std::optional<MacroValues> reach(Spot spot, MacroValues values, int depth = 0);

    /// `values`, changed so that as few #error lines are met as can be.
    MacroValues avoid_errors(MacroValues values);

private:
    struct Options {
        /// By each name that the chain rests on and that may be set, the values to try.
        std::vector<std::pair<std::string, Strings>> free;
        /// Those that the source itself defines under other conditions.
        Strings derived;
    };

    Options options_for(Spot spot, const Walk& before, const MacroValues& values);
    /// Changed values with which the spot's own chain goes as wanted, those with the fewest changes first.
    std::vector<MacroValues> ways(Spot spot, bool is_wanted, const MacroValues& values, int depth);
    std::vector<Spot> definitions_of(std::string_view name, const Walk& walk) const;

    Walker& walker_;
    const Uses& uses_;
    std::function<Strings(const std::string&)> likely_;
};

} // namespace clport::guess
