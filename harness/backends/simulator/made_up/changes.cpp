#include "backends/simulator/made_up/changes.hpp"

#include "backends/simulator/variations.hpp"
#include "values/scalar.hpp"

#include <functional>
#include <span>

namespace clport::simulator {
namespace {

using Base = Choice::Base;

constexpr std::uint64_t largest_guessed_group = 1024;
constexpr std::uint64_t most_guessed_items = 8192;
/// How often several inputs are changed at once, after each alone.
constexpr unsigned mixed_changes = 12;

const std::vector<DataChoice> other_data{{{0, 255}, {-2, 2}}, {{0, 0, 1}, {0, 1000}}, {{1, 1}, {1, 1}},
                                         {{0, 0}, {0, 0}},    {{-4, 4}, {0, 0.001}},  {{0, 4e9}, {-1000, 1000}}};

/// One of each list in turn.
Guesses interleaved(const std::vector<Guesses>& lists) {
    Guesses all;
    for (std::size_t rank = 0, before = 1; before != all.size(); ++rank) {
        before = all.size();
        for (const Guesses& list : lists) {
            if (rank < list.size())
                all.push_back(list[rank]);
        }
    }
    return all;
}

class Changer {
public:
    Changer(const Guess& base, const Subject& subject) : base_(base), subject_(subject) {}

    bool is_integer(std::size_t input) const { return !is_floating(subject_.dependence.inputs()[input].scalar); }

    Guess with_value(std::size_t input, const Choice& choice) const {
        Guess guess = base_;
        guess.values[input] = choice;
        return guess;
    }

    /// Changes each integer input whose value has this base.
    Guess with_each(Base base, const std::function<void(Choice&)>& change) const {
        Guess guess = base_;
        for (std::size_t input = 0; input < guess.values.size(); ++input) {
            if (guess.values[input].base == base && is_integer(input))
                change(guess.values[input]);
        }
        return guess;
    }

    Guess with_data(const DataChoice& data, const Influences& sources = ~Influences()) const {
        Guess guess = base_;
        for (std::size_t at = 0; at < guess.data.size(); ++at)
            guess.data[at] = sources[influence::data_of(at)] ? data : guess.data[at];
        return guess;
    }

    std::vector<Choice> choices_for(std::size_t input, const Landmarks& landmarks) const {
        std::vector<Choice> choices;
        const bool is_unsigned = subject_.dependence.inputs()[input].scalar.kind == ScalarKind::unsigned_integer;
        const auto offer = [&](const std::vector<double>& numbers, double shift = 0) {
            for (const double number : numbers) {
                if (number + shift >= 0 || !is_unsigned)
                    add_once(choices, {number + shift});
            }
        };
        if (!is_integer(input)) {
            offer(landmarks.reals);
            offer({0, 1, -1, 100, 0.01});
            offer(landmarks.reals, 1);
            offer(landmarks.integers);
            return choices;
        }
        for (const double shift : {0, 1, -1})
            offer(landmarks.integers, shift);
        offer({1, 0, 2});
        for (const Base base : {Base::global_size, Base::local_size}) {
            for (unsigned axis = 0; axis < subject_.reading.dimensions; ++axis)
                add_once(choices, {0, base, axis});
        }
        offer({64, 4, 8, 3, 256, 32, 16, 1024});
        return choices;
    }

    std::vector<Guesses> value_changes(const std::vector<std::size_t>& inputs, const Landmarks& landmarks) const {
        std::vector<Guesses> lists;
        for (const std::size_t input : inputs) {
            Guesses& list = lists.emplace_back();
            for (const Choice& choice : choices_for(input, landmarks))
                list.push_back(with_value(input, choice));
        }
        return lists;
    }

    Guesses mixtures(const std::vector<std::size_t>& inputs, const Landmarks& landmarks, Bits state) const {
        Guesses mixed(inputs.size() > 1 ? mixed_changes : 0, base_);
        for (Guess& guess : mixed) {
            for (const std::size_t input : inputs) {
                const std::vector<Choice> choices = choices_for(input, landmarks);
                if (state = scattered(state); state % 3 != 0)
                    guess.values[input] = choices[state / 3 % choices.size()];
            }
        }
        return mixed;
    }

    void add_shape(Guesses& guesses, const Triple& local, const Triple& groups) const {
        for (unsigned axis = 0; axis < 3; ++axis) {
            // In an image of one row no pixel has all its neighbours.
            if (subject_.reading.axes[axis].has_global_id && !subject_.has_fixed_group() &&
                local[axis] * groups[axis] < 4)
                return;
        }
        if (volume(local) <= largest_guessed_group && volume(local) * volume(groups) <= most_guessed_items &&
            (local == base_.local || !subject_.has_fixed_group())) {
            guesses.push_back(base_);
            guesses.back().local = local;
            guesses.back().groups = groups;
        }
    }

    /// Multiplies the sizes on the axes that have more than one work-item or group.
    void add_scaled(Guesses& guesses, std::uint64_t local_factor, std::uint64_t groups_factor) const {
        const auto scaled = [](Triple sizes, std::uint64_t factor) {
            std::ranges::transform(sizes, sizes.begin(),
                                   [&](std::uint64_t size) { return size > 1 ? size * factor : 1; });
            return sizes;
        };
        add_shape(guesses, scaled(base_.local, local_factor), scaled(base_.groups, groups_factor));
    }

    Guesses shapes() const {
        const std::array<AxisUse, 3>& axes = subject_.reading.axes;
        Guesses guesses;
        add_shape(guesses, base_.local, {1, 1, 1});
        std::vector<std::uint64_t> sizes;
        for (const AxisUse& use : axes)
            std::ranges::for_each(use.sizes, [&](std::uint64_t size) { add_once(sizes, size); });
        for (const std::uint64_t size : {16, 8, 32, 64, 4, 128, 256, 2, 512, 1024})
            add_once(sizes, size);
        std::vector<Guesses> lists(5);
        for (const std::uint64_t size : sizes) {
            Triple all = base_.local;
            for (unsigned axis = 0; axis < 3; ++axis) {
                if (!axes[axis].is_asked() || (base_.local[axis] == 1 && !axes[axis].has_local_id))
                    continue;
                Triple one = base_.local;
                all[axis] = one[axis] = size;
                add_shape(lists[axis + 1], one, base_.groups);
            }
            add_shape(lists[0], all, base_.groups);
            add_shape(lists[4], all, {1, 1, 1});
        }
        for (unsigned axis = 0; axis < 3; ++axis) {
            Triple local = base_.local;
            Triple groups = base_.groups;
            groups[axis] = 1;
            add_shape(guesses, local, groups);
            groups[axis] = base_.groups[axis] > 1 ? 4 : 1;
            local[axis] = 1;
            add_shape(guesses, local, groups);
        }
        if (subject_.kernel().sub_group_size == 0 && subject_.reading.sees_sub_groups) {
            for (const std::uint64_t size : sub_group_sizes(subject_.question.compilation.target)) {
                guesses.push_back(base_);
                guesses.back().sub_group_size = size;
                // A group may be meant to be one sub-group.
                if (!subject_.has_fixed_group() && size >= 4) {
                    guesses.push_back(guesses.back());
                    guesses.back().local[0] = size;
                }
            }
        }
        append(guesses, interleaved(lists));
        return guesses;
    }

    std::vector<std::size_t> free_inputs(const Influences& sources) const {
        std::vector<std::size_t> inputs = subject_.dependence.inputs_in(sources);
        std::erase_if(inputs, [&](std::size_t input) { return subject_.hint_for_input(input) != nullptr; });
        return inputs;
    }

private:
    const Guess& base_;
    const Subject& subject_;
};

} // namespace

Guesses usual_changes(const Guess& base, const Subject& subject) {
    const Changer changer(base, subject);
    Guesses guesses{changer.with_each(Base::global_size,
                                      [&](Choice& choice) { choice.number = base.local[choice.axis] > 4 ? -3 : -1; }),
                    changer.with_data(other_data[0]),
                    changer.with_data(other_data[1]),
                    changer.with_each(Base::global_size,
                                      [&](Choice& choice) {
                                          choice.number = static_cast<double>(
                                              base.local[choice.axis] * base.groups[choice.axis] + 1);
                                      }),
                    changer.with_each(
                        Base::zero, [](Choice& choice) { choice.number = choice.number > 2 ? 2 : choice.number / 2; }),
                    changer.with_each(Base::zero, [](Choice& choice) { choice.number *= 2; })};
    if (subject.reading.sees_groups)
        changer.add_scaled(guesses, 2, 1);
    for (std::size_t input = 0; input < base.values.size(); ++input) {
        const ArgumentHint* hint = subject.hint_for_input(input);
        if (hint == nullptr)
            continue;
        for (unsigned rank = 0; rank < std::max(hint->one_of.size(), 2 * hint->between.size()); ++rank)
            guesses.push_back(changer.with_value(input, {0, Base::listed, rank}));
    }
    return guesses;
}

Guesses longer_loops(const Guess& base, const Subject& subject) {
    const Program& program = subject.program;
    Influences bounds;
    for (const Instruction& end : program.code) {
        // A loop's test is the first or the last branch between its head and the way back.
        if ((end.op != Op::jump && end.op != Op::branch) || end.b > end.position)
            continue;
        const auto body = std::span(program.code).subspan(end.b, end.position + 1 - end.b);
        if (std::ranges::none_of(body,
                                 [](const Instruction& in) { return in.op == Op::collective || in.op == Op::call; }))
            continue;
        if (const auto first = std::ranges::find(body, Op::branch, &Instruction::op); first != body.end())
            bounds |=
                subject.dependence[first->a] |
                subject.dependence[std::ranges::find(body.rbegin(), body.rend(), Op::branch, &Instruction::op)->a];
    }
    const Changer changer(base, subject);
    Guesses guesses;
    for (const double more : {64, 512}) {
        for (const std::size_t input : subject.dependence.inputs_in(bounds)) {
            const Choice& was = base.values[input];
            if (changer.is_integer(input))
                guesses.push_back(changer.with_value(input, {more, was.base, was.axis}));
        }
    }
    return guesses;
}

Guesses changes_for_branch(const Guess& base, Register condition, const Subject& subject) {
    const Changer changer(base, subject);
    const Influences& sources = subject.dependence[condition];
    const Landmarks landmarks = landmarks_of(condition, subject.program, subject.dependence);
    const std::vector<std::size_t> inputs = subject.dependence.inputs_in(sources);
    std::vector<Guesses> lists = changer.value_changes(inputs, landmarks);
    if ((sources & span_of(influence::integer_data, 3)).any()) {
        DataChoice marked;
        marked.integers.choices = landmarks.integers;
        marked.floats.choices = landmarks.reals;
        append(marked.floats.choices, landmarks.integers);
        Guesses& list = lists.emplace_back(1, changer.with_data(marked, sources));
        for (const DataChoice& data : other_data) {
            list.push_back(changer.with_data(data, sources));
            for (std::size_t at = 0; at < base.data.size(); ++at) {
                if (sources[influence::data_of(at)] && list.size() < 24)
                    list.push_back(changer.with_data(data, Influences().set(influence::data_of(at))));
            }
        }
    }
    if (sources[influence::channel_type]) {
        Guesses& list = lists.emplace_back();
        for (const std::string& channel :
             words("FLOAT UNSIGNED_INT8 SIGNED_INT16 UNORM_INT8 SNORM_INT16 UNSIGNED_INT16 SIGNED_INT8 UNORM_INT16 "
                   "SNORM_INT8 UNSIGNED_INT32 SIGNED_INT32 HALF_FLOAT"))
            list.push_back(changer.with_data({.channel = channel}, sources));
    }
    if ((sources & span_of(influence::local_id, influence::integer_data)).any() || sources.none()) {
        Guesses& list = lists.emplace_back();
        for (const auto& [local, groups] : {std::pair(1, 2), {2, 1}, {4, 1}, {2, 4}, {16, 1}, {1, 16}})
            changer.add_scaled(list, local, groups);
    }
    Guesses guesses = interleaved(lists);
    append(guesses, changer.mixtures(inputs, landmarks, condition));
    // What decides it may be a flag or a counter, which other branches set.
    if (inputs.empty()) {
        const Guesses others =
            interleaved(changer.value_changes(subject.dependence.inputs_in(subject.reading.decisive), landmarks));
        guesses.insert(guesses.end(), others.begin(),
                       others.begin() + std::min<std::ptrdiff_t>(std::ssize(others), 16));
    }
    return guesses;
}

Guesses changes_of_launch(const Guess& base, const Influences& sources, const Subject& subject) {
    const Changer changer(base, subject);
    const Landmarks none;
    const std::vector<std::size_t> direct = changer.free_inputs(sources);
    std::vector<std::size_t> all = changer.free_inputs(sources | subject.reading.decisive);
    Guesses together{changer.with_each(Base::global_size, [](Choice& choice) { choice.number = 0; })};
    for (const double number : {1, 2, 0}) {
        Guess& guess = together.emplace_back(base);
        for (const std::size_t input : all) {
            if (guess.values[input].base == Base::zero && changer.is_integer(input))
                guess.values[input] = {number};
        }
    }
    const Guesses shapes = changer.shapes();
    const auto half = shapes.begin() + std::min<std::ptrdiff_t>(std::ssize(shapes), 12);
    Guesses guesses = interleaved(
        {{shapes.begin(), half},
         together,
         {half, shapes.end()},
         interleaved(changer.value_changes(direct, none)),
         interleaved(changer.value_changes(changer.free_inputs(subject.reading.decisive & ~sources), none))});
    append(guesses, changer.mixtures(direct, none, 0));
    return guesses;
}

Guesses changes_of_data(const Guess& base) {
    Guesses guesses;
    for (const DataChoice& data : other_data) {
        guesses.push_back(base);
        std::ranges::fill(guesses.back().data, data);
    }
    return guesses;
}

Guess crossed(const Guess& one, const Guess& other, const Guess& base) {
    Guess guess = one;
    const auto take_changes = [&](auto choices) {
        for (std::size_t at = 0; at < (base.*choices).size(); ++at) {
            if ((other.*choices)[at] != (base.*choices)[at])
                (guess.*choices)[at] = (other.*choices)[at];
        }
    };
    take_changes(&Guess::values);
    take_changes(&Guess::data);
    return guess;
}

Guess shrunk(const Guess& base, const Subject& subject) {
    Guess guess = Changer(base, subject).with_each(Base::zero, [](Choice& choice) {
        choice.number = std::min(choice.number, 2.0);
    });
    for (unsigned axis = 0; axis < 3; ++axis) {
        guess.groups[axis] = 1;
        if (!subject.reading.sees_groups || subject.reading.axes[axis].sizes.empty())
            guess.local[axis] = std::min<std::uint64_t>(guess.local[axis], subject.reading.sees_groups ? 4 : 2);
    }
    return guess;
}

} // namespace clport::simulator
