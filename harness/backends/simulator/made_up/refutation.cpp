#include "backends/simulator/made_up/refutation.hpp"

#include "backends/simulator/machine/machine.hpp"
#include "backends/simulator/made_up/changes.hpp"

#include <span>

namespace clport::simulator {
namespace {

using Kind = Fault::Kind;

/// A fault stands only if the budget allows this many.
constexpr std::size_t least_attempts = 40;
constexpr std::size_t most_attempts = 160;

/// Misfits, blocks that were not run, and all faults.
using Flaws = std::array<std::ptrdiff_t, 3>;

Flaws flaws_of(const Trial& trial) {
    return {std::ranges::count_if(trial.sightings, &Sighting::is_misfit), std::ranges::count(trial.exits, 0),
            std::ssize(trial.sightings)};
}

class Refutation {
public:
    Refutation(const Sighting& suspect, const Trial& witness, Trials& trials)
        : suspect_(suspect), fault_(suspect.fault), trials_(trials), subject_(trials.subject()), witness_(witness) {
        for (const Position position : {fault_.position, fault_.other})
            sources_ |= subject_.dependence.addresses_of(subject_.program.code[position]);
        for (const Instruction& in : subject_.program.code) {
            if (fault_.kind == Kind::divergence && in.op == Op::branch &&
                witness.exits[in.position] == (first_exit | second_exit) && has_id(subject_.dependence[in.a]))
                sources_ |= subject_.dependence[in.a];
        }
        if (fault_.kind == Kind::overrun)
            sources_ |= data_in_bounds();
        // The hint that gives the size may name any input.
        if (suspect.is_of_hinted_size)
            sources_ |= span_of(influence::input(0), Influences().size() - influence::input(0));
    }

    Ruling rule(std::uint64_t budget, std::size_t patience) {
        const std::uint64_t start = trials_.spent();
        if (rests_on_guess())
            return {Ruling::Kind::comes_from_guess};
        witness_ = trials_.watch(witness_.guess, {&suspect_});
        if (may_be_kept_apart() && is_steered_by_data())
            return {Ruling::Kind::comes_from_guess};
        std::set<std::string> tried{identity_of(witness_.guess, subject_)};
        std::optional<Trial> best;
        bool is_open = false;
        for (const Guess& guess : candidates()) {
            if (best && (patience-- == 0 || flaws_of(*best) <= Flaws{0, flaws_of(witness_)[1], 0}))
                break;
            if (tried.size() > most_attempts || trials_.spent() - start > budget) {
                is_open = is_open || tried.size() <= least_attempts;
                break;
            }
            if (!tried.insert(identity_of(guess, subject_)).second)
                continue;
            Trial trial = trials_.watch(guess, {&suspect_, true});
            if (!avoids_fault(trial))
                continue;
            // One that was stopped may have been yet to make the fault.
            if (trial.stopped_at && !trial.has_finished_group)
                is_open = is_open || trial.usage[0].times >= witness_.usage[0].times;
            else if (!best || flaws_of(trial) < flaws_of(*best))
                best = std::move(trial);
        }
        if (best)
            return {Ruling::Kind::comes_from_guess, &trials_.keep(std::move(*best))};
        return {is_group_too_large() ? Ruling::Kind::comes_from_guess
                : is_open            ? Ruling::Kind::unsettled
                                     : Ruling::Kind::stands};
    }

private:
    bool is_by_data() const { return sources_[influence::integer_data] || sources_[influence::real_data]; }
    bool is_global_race() const { return fault_.kind == Kind::race && suspect_.space != Space::local; }

    /// The first work-items of a group stay within the array.
    bool is_group_too_large() const {
        return fault_.kind == Kind::overrun && suspect_.space == Space::local && !subject_.has_fixed_group() &&
               suspect_.lowest_item >= 4 && (sources_ & span_of(influence::local_id, 3)).any();
    }

    /// Work-items of one group pass values through global memory.
    bool is_global_exchange() const { return is_global_race() && !fault_.are_both_writes && !fault_.is_across_groups; }

    /// A float from a buffer can be anything, so other data does not excuse an index that is made of one.
    bool is_float_index() const {
        return fault_.kind == Kind::overrun && sources_[influence::real_data] && !sources_[influence::integer_data];
    }

    bool has_hinted_data() const {
        for (std::size_t at = 0; at < subject_.signature().parameters.size(); ++at) {
            const ArgumentHint* hint = subject_.hint_for(subject_.signature().parameters[at].name);
            if (sources_[influence::data_of(at)] && (hint == nullptr || hint->between.empty()))
                return false;
        }
        return true;
    }

    /// Whether it is a race of a kind that an application avoids by its choice of data.
    bool may_be_kept_apart() const {
        return is_global_exchange() ? !is_scattered(fault_, subject_) : is_global_race() || suspect_.is_collision();
    }

    /// An application keeps its indices in range and distinct, and its sizes in step, in ways that no search finds.
    bool rests_on_guess() const {
        if (fault_.kind == Kind::overrun)
            return (sources_[influence::integer_data] && !has_hinted_data()) || sources_[influence::ticket];
        return may_be_kept_apart() && (is_by_data() || (is_global_race() && has_free_input()) ||
                                       (!is_global_exchange() && sources_[influence::ticket]));
    }

    /// The buffers whose integers the index is compared with, such as a length that bounds its loop.
    Influences data_in_bounds() const {
        const Dependence& of = subject_.dependence;
        const Lanes index = of.slice(subject_.program.code[fault_.position].a);
        Influences bounds;
        for (const Instruction& in : subject_.program.code) {
            if (!is_comparison(in.op))
                continue;
            for (const auto& [counter, bound] : {std::pair(in.a, in.b), std::pair(in.b, in.a)}) {
                if (contains(index, counter) && !of.constant(counter) && of[bound][influence::integer_data])
                    bounds |= of[bound];
            }
        }
        return bounds & span_of(influence::data_of(0), 64).set(influence::integer_data);
    }

    bool has_free_input() const {
        return std::ranges::any_of(subject_.dependence.inputs_in(sources_),
                                   [&](std::size_t input) { return subject_.hint_for_input(input) == nullptr; });
    }

    /// Whether other data changes who accesses what.
    bool is_steered_by_data() {
        return std::ranges::any_of(changes_of_data(witness_.guess), [&](const Guess& guess) {
            const Trial trial = trials_.watch(guess, {&suspect_});
            return trial.usage[0].trace != witness_.usage[0].trace || trial.usage[1].trace != witness_.usage[1].trace;
        });
    }

    Guesses candidates() const {
        Guesses guesses;
        // Stores of one same value are no race, and would hide one.
        const bool may_change_data = fault_.kind != Kind::race && !is_float_index();
        for (const Trial& trial : trials_.all()) {
            if (guesses.size() < 8 && !shows_fault(trial) && trials_.has_run(fault_.position, trial.exits) &&
                trials_.has_run(fault_.other, trial.exits)) {
                guesses.push_back(trial.guess);
                guesses.back().data = may_change_data ? trial.guess.data : witness_.guess.data;
            }
        }
        if (may_change_data)
            append(guesses, changes_of_data(witness_.guess));
        append(guesses, changes_of_launch(witness_.guess, sources_, subject_));
        std::erase_if(guesses, [&](const Guess& guess) { return !keeps_hinted_values(guess) || may_be_lucky(guess); });
        for (Guess& guess : is_float_index() && !has_id(sources_) ? std::span(guesses) : std::span<Guess>()) {
            for (DataChoice& data : guess.data)
                data.floats = {-1000, 1000};
        }
        return guesses;
    }

    /// A smaller launch may only miss the data that makes the fault.
    bool may_be_lucky(const Guess& guess) const {
        return fault_.kind == Kind::overrun && is_by_data() && !has_id(sources_) &&
               volume(guess.local) * volume(guess.groups) <
                   volume(witness_.guess.local) * volume(witness_.guess.groups);
    }

    /// Each value that a hint allows is a fact.
    bool keeps_hinted_values(const Guess& guess) const {
        for (std::size_t input = 0; input < guess.values.size(); ++input) {
            if (subject_.hint_for_input(input) != nullptr && guess.values[input] != witness_.guess.values[input])
                return false;
        }
        return true;
    }

    bool shows_fault(const Trial& trial) const {
        return std::ranges::any_of(trial.sightings, [&](const Sighting& seen) {
            const Fault& other = seen.fault;
            // Only one side of a race is kept for each cell, so another pair may stand in this one's place.
            const bool shares_access =
                other.kind == Kind::race && fault_.kind == Kind::race && other.object == fault_.object &&
                !suspect_.is_collision() &&
                (other.other == fault_.other || other.other == fault_.position || other.position == fault_.other);
            // What only puts another fault in the place of a race does not suit the kernel either.
            const bool is_new = fault_.kind == Kind::race && !fault_.are_both_writes && other.object == fault_.object &&
                                suspect_.space == Space::local &&
                                std::ranges::none_of(witness_.sightings, [&](const Sighting& known) {
                                    return is_alike(known, seen, subject_.program);
                                });
            return is_alike(seen, suspect_, subject_.program) || shares_access || is_new ||
                   (other.kind == Kind::divergence && fault_.kind != Kind::overrun);
        });
    }

    /// Whether the access is used as fully as it was: one work-item, or one round of a loop, refutes no race.
    bool is_as_full(const Usage& usage, const Usage& was) const {
        return (usage.times > 0 || was.times == 0) && (usage.has_several_items || !was.has_several_items) &&
               (usage.has_repeats || !was.has_repeats || fault_.kind != Kind::race || fault_.are_both_writes) &&
               (usage.has_several_cells || !was.has_several_cells);
    }

    bool avoids_fault(const Trial& trial) const {
        if (shows_fault(trial))
            return false;
        if (fault_.kind == Kind::divergence) {
            const auto is_barrier = [&](const auto& interval) { return interval.second == fault_.position; };
            return std::ranges::any_of(trial.launch.local, [](std::uint64_t size) { return size > 1; }) &&
                   std::ranges::any_of(trial.intervals, is_barrier);
        }
        if (!is_as_full(trial.usage[0], witness_.usage[0]) || !is_as_full(trial.usage[1], witness_.usage[1]))
            return false;
        if (fault_.kind == Kind::overrun && suspect_.is_of_hinted_size)
            return takes_same_guards(trial);
        // Local memory is there to be shared, and numbers or data with which it is not refute nothing.
        return fault_.kind != Kind::race || fault_.are_both_writes || trial.has_sharing ||
               (trial.guess.values == witness_.guess.values && !is_by_data()) || suspect_.space != Space::local;
    }

    /// A launch whose last group is full does not try a guard that is off by one.
    bool takes_same_guards(const Trial& trial) const {
        return std::ranges::all_of(subject_.program.code, [&](const Instruction& in) {
            return in.op != Op::branch || !has_id(subject_.dependence[in.a]) ||
                   (witness_.exits[in.position] & ~trial.exits[in.position]) == 0;
        });
    }

    const Sighting& suspect_;
    const Fault& fault_;
    Trials& trials_;
    const Subject& subject_;
    /// Its `usage` is known once it has been run again, watched.
    Trial witness_;
    Influences sources_;
};

} // namespace

bool is_scattered(const Fault& fault, const Subject& subject) {
    const Influences address = subject.dependence.addresses_of(subject.program.code[fault.position]);
    return address[influence::ticket] && !address[influence::integer_data];
}

Ruling rule_on(const Sighting& suspect, const Trial& witness, Trials& trials, std::uint64_t budget,
               std::size_t patience) {
    return Refutation(suspect, witness, trials).rule(budget, patience);
}

} // namespace clport::simulator
