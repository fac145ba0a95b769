#pragma once

// The search for a guess under which one program parses.

#include "engine/guess/attempt.hpp"
#include "engine/guess/evidence.hpp"
#include "engine/schedule/workbench.hpp"
#include "protocol/probe.hpp"

#include <map>
#include <memory>
#include <optional>
#include <set>

namespace clport::guess {

/// A guess, and what Clang says of the program under it.
struct Outcome {
    Guess guess;
    std::vector<ProbeError> errors;
};

class Search {
public:
    Search(const Program& stated, const Surroundings& around, Workbench& bench);

    const Program& stated() const { return stated_; }
    const Surroundings& surroundings() const { return around_; }
    bool is_stated(const std::string& macro) const;
    const Evidence& evidence() const { return evidence_; }

    /// What needs no compiler to tell: the host's joins and options, the headers' folders, the holes' values.
    Guess first_guess();

    /// Of the names that the program does not declare, only these and those that the host names may be made up. It is
    /// the analyzer's list, which leaves out slips of the pen.
    void allow_only(const LintAnswer& survey);

    /// Adds to the guess, and changes what in it is guessed, until the program parses or nothing more helps.
    Outcome settle(Guess guess);

    /// Gives any value to the names that are still not declared, so that the functions without them can be checked.
    Guess with_stand_ins(const Outcome& outcome);

    /// The guess with macros set so that the spot of its reading is taken.
    std::optional<Guess> reaching(Spot spot, const Guess& guess, Reading& reading, Footing footing);

    /// The reading lasts until the next call.
    Reading& read(const Guess& guess);

    /// Other pieces that would have served in the place of a guessed prelude.
    const std::map<std::string, std::string>& other_preludes() const { return other_preludes_; }

private:
    using ErrorKind = ProbeError::Kind;

    static constexpr int most_rounds = 12;
    static constexpr std::size_t most_blamed_errors = 6;

    // search.cpp
    std::vector<ProbeError> errors_under(const Guess& guess);
    void complete(Guess& guess);
    bool add_folders(Guess& guess, const Strings& headers);
    Switches switches(Reading& reading, const Guess& guess);
    Guess with_values(Guess guess, const MacroValues& values, const Uses& uses, Footing footing,
                      const std::string& reason);
    bool may_make_up(const std::string& name, const Reading& reading) const;
    bool supply_names(Guess& guess, const std::vector<ProbeError>& errors);
    bool switch_on_declaration(Guess& guess, const std::string& name);

    // repairs.cpp
    std::vector<Guess> repairs(const Outcome& outcome);

    // preludes.cpp
    void add_joined(Guess& guess);
    bool add_providers(Guess& guess, Strings names);
    bool drop_clashing_prelude(Guess& guess, const std::vector<ProbeError>& errors);

    const Program& stated_;
    const Surroundings& around_;
    Workbench& bench_;
    Evidence evidence_;
    /// The widest, with the built-ins and macros of the one that was chosen.
    Target target_ = widest_target();
    std::unique_ptr<Reading> reading_;
    std::string reading_key_;
    /// Clang has met an #error. Until then, one after a header that was not followed may be none.
    bool has_seen_error_ = false;
    std::optional<Strings> missing_macros_;
    std::optional<Strings> first_names_;
    std::set<std::string> refused_preludes_;
    std::map<std::string, std::string> other_preludes_;
    std::map<std::string, std::vector<ProbeError>> probed_;
};

/// Equal for guesses that give the same program.
std::string text_of(const Guess& guess);

} // namespace clport::guess
