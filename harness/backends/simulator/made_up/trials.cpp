#include "backends/simulator/made_up/trials.hpp"

#include <fmt/format.h>

namespace clport::simulator {

Trials::Trials(const Subject& subject)
    : subject_(subject), block_ends_(subject.program.code.size()), exits_(subject.program.code.size()) {
    Position end = 0;
    for (auto position = static_cast<Position>(block_ends_.size()); position-- > 0;) {
        end = subject.program.code[position].op >= Op::jump ? position : end;
        block_ends_[position] = end;
    }
}

const Trial* Trials::add(const Guess& guess) {
    if (!tried_.insert(identity_of(guess, subject_)).second)
        return nullptr;
    const Trial& trial = keep(run_trial(guess, subject_, limit_));
    spent_ += trial.cost;
    return &trial;
}

const Trial& Trials::keep(Trial trial) {
    const Trial& kept = trials_.emplace_back(std::move(trial));
    const bool has_new_exit =
        !std::ranges::equal(kept.exits, exits_, [](std::uint8_t own, std::uint8_t all) { return (own & ~all) == 0; });
    if (has_new_exit || !std::ranges::includes(intervals_, kept.intervals))
        pioneers_.push_back(&kept);
    std::ranges::transform(exits_, kept.exits, exits_.begin(), std::bit_or());
    intervals_.insert(kept.intervals.begin(), kept.intervals.end());
    return kept;
}

Trial Trials::watch(const Guess& guess, const Watch& watch) {
    Trial trial = run_trial(guess, subject_, limit_, watch);
    spent_ += trial.cost;
    return trial;
}

std::string identity_of(const Guess& guess, const Subject& subject) {
    const MadeUpLaunch launch = launch_for(guess, subject);
    std::string text =
        fmt::format("{} {} {}", guess.sub_group_size, fmt::join(launch.global, " "), fmt::join(launch.local, " "));
    for (const MadeUpArgument& argument : launch.arguments) {
        text += argument.image ? argument.image->channel : "";
        for (const ChosenNumber& chosen : argument.chosen)
            text += fmt::format(" {}", chosen.bits);
        for (const DataRecipe* recipe : {&argument.integers, &argument.floats})
            text +=
                fmt::format("/{} {} {} {}", recipe->low, recipe->high, recipe->step, fmt::join(recipe->choices, " "));
    }
    return text;
}

} // namespace clport::simulator
