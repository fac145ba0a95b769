#pragma once

#include "backends/simulator/made_up/trial.hpp"

namespace clport::simulator {

/// The launches that were made of one kernel, and what they ran together.
class Trials {
public:
    explicit Trials(const Subject& subject);

    const Subject& subject() const { return subject_; }
    const std::deque<Trial>& all() const { return trials_; }
    /// In instructions, with those of trials that were not kept.
    std::uint64_t spent() const { return spent_; }

    /// The instructions of one launch.
    void set_limit(std::uint64_t limit) { limit_ = limit; }
    /// Runs and keeps the launch; null if one like it was tried.
    const Trial* add(const Guess& guess);
    const Trial& keep(Trial trial);
    /// Runs the launch without keeping it.
    Trial watch(const Guess& guess, const Watch& watch);

    /// Those that were the first to put two barriers in a row, or to take a way out of a block.
    const std::vector<const Trial*>& pioneers() const { return pioneers_; }

    /// All exits that any took.
    const std::vector<std::uint8_t>& exits() const { return exits_; }
    bool has_run(Position position, const std::vector<std::uint8_t>& exits) const {
        return exits[block_ends_[position]] != 0;
    }
    Position end_of_block(Position position) const { return block_ends_[position]; }

private:
    const Subject& subject_;
    std::vector<Position> block_ends_;
    std::deque<Trial> trials_;
    std::set<std::string> tried_;
    std::vector<std::uint8_t> exits_;
    std::set<std::pair<Position, Position>> intervals_;
    std::vector<const Trial*> pioneers_;
    std::uint64_t limit_ = 0;
    std::uint64_t spent_ = 0;
};

/// The same for guesses that make the same launch.
std::string identity_of(const Guess& guess, const Subject& subject);

} // namespace clport::simulator
