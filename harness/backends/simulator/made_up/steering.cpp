#include "backends/simulator/made_up/steering.hpp"

#include "backends/simulator/machine/machine.hpp"
#include "backends/simulator/made_up/changes.hpp"

#include <bit>
#include <utility>

namespace clport::simulator {
namespace {

/// Past the moves that stand for a phi, which are no code of the user's.
Position landing_of(Position target, const Trials& trials) {
    const Instruction& end = trials.subject().program.code[trials.end_of_block(target)];
    return end.op == Op::jump && end.extra == 0 ? end.b : target;
}

/// The least faulty of the trials that reached the branch, and of those the one that ran most.
const Trial& best_at(Position branch, const Trials& trials) {
    return *std::ranges::min_element(trials.all(), {}, [&](const Trial& trial) {
        return std::tuple(trial.exits[branch] == 0, trial.stopped_at.has_value(),
                          std::ranges::count_if(trial.sightings, &Sighting::is_misfit), std::bit_width(trial.cost) / 2,
                          std::ranges::count(trial.exits, 0));
    });
}

} // namespace

std::vector<Position> open_branches(const Trials& trials) {
    std::vector<Position> branches;
    const auto is_new = [&](Position target) { return !trials.has_run(landing_of(target, trials), trials.exits()); };
    for (const Instruction& in : trials.subject().program.code) {
        if (in.op != Op::branch || trials.subject().dependence.constant(in.a))
            continue;
        const std::uint8_t taken = trials.exits()[in.position];
        if ((taken == second_exit && is_new(in.b)) || (taken == first_exit && is_new(in.c)))
            branches.push_back(in.position);
    }
    return branches;
}

void steer(Trials& trials, std::uint64_t budget) {
    const Subject& subject = trials.subject();
    // For each branch, the changes that are left, the next one last.
    std::map<Position, Guesses> pending;
    for (bool has_tried = true; std::exchange(has_tried, false);) {
        for (const Position branch : open_branches(trials)) {
            if (trials.spent() > budget)
                return;
            const auto [found, is_new] = pending.try_emplace(branch);
            Guesses& left = found->second;
            if (is_new) {
                left = changes_for_branch(best_at(branch, trials).guess, subject.program.code[branch].a, subject);
                std::ranges::reverse(left);
            }
            for (bool is_run = false; !left.empty() && !is_run && trials.exits()[branch] != (first_exit | second_exit);
                 left.pop_back())
                is_run = trials.add(left.back()) != nullptr;
            has_tried = has_tried || !left.empty() || is_new;
        }
    }
}

void steer_across_barriers(Trials& trials, const Guess& base, std::uint64_t budget) {
    const std::vector<const Trial*>& pioneers = trials.pioneers();
    for (std::size_t later = 1; later < pioneers.size(); ++later) {
        for (std::size_t earlier = 0; earlier < later && trials.spent() <= budget; ++earlier)
            trials.add(crossed(pioneers[later]->guess, pioneers[earlier]->guess, base));
    }
}

} // namespace clport::simulator
