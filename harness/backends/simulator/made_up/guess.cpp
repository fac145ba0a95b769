#include "backends/simulator/made_up/guess.hpp"

#include "values/expression.hpp"
#include "values/made_up_data.hpp"
#include "values/value_type.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clport::simulator {
namespace {

constexpr std::uint64_t largest_group = 4096;
constexpr std::uint64_t largest_extent = std::uint64_t{1} << 24;
constexpr std::uint64_t largest_hinted_buffer = std::uint64_t{64} << 20;
constexpr std::uint64_t longest_image_side = 256;
constexpr std::size_t most_named_values = 12;

Literal literal_of(const StatedText& expression) {
    return {.kind = Literal::Kind::text, .text = expression.text, .place = expression.place};
}

/// A size that a hint computes from an input sees the guessed shape; every other input sees the final one.
class LaunchMaker {
public:
    LaunchMaker(const Guess& guess, const Subject& subject)
        : guess_(guess), subject_(subject), inputs_(subject.dependence.inputs()), local_(guess.local),
          values_(inputs_.size()),
          scope_([this](const std::string& name, const Place& place) { return look_up(name, place); }) {
        for (unsigned axis = 0; axis < 3; ++axis)
            global_[axis] = guess.local[axis] * guess.groups[axis];
    }

    MadeUpLaunch make() && {
        settle_shape();
        for (std::size_t at = 0; at < subject_.signature().parameters.size(); ++at)
            launch_.arguments.push_back(argument_at(at));
        Strings named;
        const Influences telling = subject_.reading.decisive | subject_.reading.addressing;
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            const Input& input = inputs_[index];
            const bool matters = telling[influence::input(index)] || subject_.hint_for(input.name) != nullptr;
            if (!matters && is_buffer(subject_.signature().parameters[input.parameter]))
                continue;
            ChosenNumber& chosen =
                launch_.arguments[input.parameter].chosen.emplace_back(ChosenNumber{input.offset, input.scalar.size});
            store(input.scalar, value_of(index), reinterpret_cast<std::byte*>(&chosen.bits));
            if (matters)
                named.push_back(fmt::format("{} = {}", input.name, number_text(input.scalar, value_of(index))));
        }

        launch_.summary = fmt::format("{} work-items in groups of {}", fmt::join(launch_.global, " x "),
                                      fmt::join(launch_.local, " x "));
        if (guess_.sub_group_size != 0)
            launch_.summary += fmt::format(" and sub-groups of {}", guess_.sub_group_size);
        if (!named.empty())
            launch_.summary += ", with " + some_of(named, most_named_values);
        return std::move(launch_);
    }

private:
    void settle_shape() {
        const LaunchHint& hint = subject_.question.hint;
        const std::vector<std::uint64_t>& required = subject_.signature().required_local;
        std::size_t dimensions =
            std::max({std::size_t{subject_.reading.dimensions}, hint.global.size(), hint.local.size()});
        if (subject_.has_fixed_group())
            local_ = {1, 1, 1};
        for (std::size_t axis = 0; axis < hint.local.size(); ++axis)
            local_[axis] = evaluate_size(literal_of(hint.local[axis]), scope_, "a size of 'local'", 1, 1 << 16);
        std::ranges::copy(required, local_.begin());
        if (volume(local_) > largest_group)
            throw Unsupported(fmt::format("a group of more than {} work-items", largest_group));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            global_[axis] = local_[axis] * guess_.groups[axis];
            dimensions = std::max(dimensions, local_[axis] > 1 ? axis + 1 : 0);
        }
        for (std::size_t axis = 0; axis < 3 && !hint.global.empty(); ++axis) {
            global_[axis] = axis < hint.global.size() ? evaluate_size(literal_of(hint.global[axis]), scope_,
                                                                      "a size of 'global'", 0, largest_extent)
                                                      : 1;
            global_[axis] = std::max<std::uint64_t>(global_[axis], 1);
            while (!subject_.has_fixed_group() && global_[axis] % local_[axis] != 0)
                --local_[axis];
        }
        launch_.global.assign(global_.begin(), global_.begin() + dimensions);
        launch_.local.assign(local_.begin(), local_.begin() + dimensions);
    }

    Number base_of(const Choice& choice) const {
        const unsigned axis = choice.axis;
        const std::array<std::uint64_t, 5> bases{0, global_[axis], global_[0] * global_[1], local_[axis],
                                                 (global_[axis] + local_[axis] - 1) / local_[axis]};
        return bases.at(static_cast<std::size_t>(choice.base));
    }

    Number evaluated(const StatedText& expression) const { return evaluate(literal_of(expression), scope_).value; }

    std::pair<Number, Number> range_of(const ArgumentHint& hint) const {
        const std::pair range(evaluated(hint.between[0]), evaluated(hint.between[1]));
        if (range.first > range.second)
            throw InputError(hint.place, fmt::format("'between' for '{}' has its greater number first", hint.name));
        return range;
    }

    Number value_of(std::size_t index) {
        if (values_[index])
            return *values_[index];
        const Input& input = inputs_[index];
        const Choice& choice = guess_.values[index];
        const bool is_listed = choice.base == Choice::Base::listed;
        Number value = is_listed ? 0 : base_of(choice) + choice.number;
        if (choice.base != Choice::Base::zero)
            value = std::max<Number>(value, 1);
        const ArgumentHint* hint = subject_.hint_for(input.name);
        hint = hint != nullptr ? hint : subject_.hint_for(subject_.signature().parameters[input.parameter].name);
        if (hint != nullptr && !hint->between.empty()) {
            const auto [low, high] = range_of(*hint);
            // Next to an end there is a number that no group's size divides.
            value = std::clamp(is_listed ? std::array{low, high, low + 1, high - 1}.at(choice.axis) : value, low, high);
        } else if (hint != nullptr && !hint->one_of.empty() &&
                   (hint->name == input.name || !is_buffer(subject_.signature().parameters[input.parameter]))) {
            std::vector<Number> allowed;
            allowed.reserve(hint->one_of.size());
            for (const StatedText& expression : hint->one_of)
                allowed.push_back(evaluated(expression));
            value = is_listed ? allowed.at(choice.axis)
                              : std::ranges::min(allowed, {}, [&](Number one) { return std::abs(one - value); });
        }
        return *(values_[index] = rounded(input.scalar, value));
    }

    Quantity look_up(const std::string& name, const Place& place) {
        if (contains(unfinished_, name))
            throw InputError(place, fmt::format("'{}' is defined by itself", name));
        unfinished_.push_back(name);
        const Quantity value = defined(name, place);
        unfinished_.pop_back();
        return value;
    }

    Quantity defined(const std::string& name, const Place& place) {
        Strings known;
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            if (known.emplace_back(inputs_[index].name) == name)
                return {value_of(index), !is_floating(inputs_[index].scalar)};
        }
        using enum Choice::Base;
        for (const auto& [prefix, base] :
             {std::pair("global_", global_size), {"local_", local_size}, {"groups_", group_count}}) {
            for (unsigned axis = 0; axis < 3; ++axis) {
                if (known.emplace_back(prefix + std::string(1, "xyz"[axis])) == name)
                    return {base_of({0, base, axis})};
            }
        }
        for (const auto& [macro, definition] : macro_expressions(subject_.question.compilation.options)) {
            if (known.emplace_back(macro) == name)
                return evaluate(literal_of({definition.text, place}), scope_);
        }
        throw InputError(place, unknown_name("name", name, known));
    }

    Image image_at(std::size_t at) const {
        Image image{subject_.signature().parameters[at].image_kind};
        for (std::size_t axis = 0; axis < dimensions_of(image.kind); ++axis)
            image.size.push_back(std::clamp<std::uint64_t>(global_[axis], 8, longest_image_side));
        if (const auto channel = subject_.reading.channels.find(at); channel != subject_.reading.channels.end())
            image.channel = channel->second;
        if (!guess_.data[at].channel.empty())
            image.channel = guess_.data[at].channel;
        return image;
    }

    /// The first of the buffers that hints make one with this.
    std::size_t first_alias(std::size_t at, const Strings& visited = {}) const {
        const std::vector<Parameter>& parameters = subject_.signature().parameters;
        const auto names = [&](std::size_t one, std::size_t other) {
            const ArgumentHint* hint = subject_.hint_for(parameters[one].name);
            return hint != nullptr && !hint->one_of.empty() && hint->one_of[0].text == parameters[other].name;
        };
        Strings further = visited;
        further.push_back(parameters[at].name);
        std::size_t first = at;
        for (std::size_t other = 0; other < parameters.size(); ++other) {
            if (is_buffer(parameters[other]) && !contains(further, parameters[other].name) &&
                (names(at, other) || names(other, at)))
                first = std::min(first, first_alias(other, further));
        }
        return first;
    }

    MadeUpArgument argument_at(std::size_t at) {
        const Parameter& parameter = subject_.signature().parameters[at];
        MadeUpArgument argument{subject_.reading.elements[at], 1, guess_.data[at].integers, guess_.data[at].floats};
        if (parameter.kind == ParameterKind::image) {
            argument.image = image_at(at);
            argument.type = *builtin_type(pixel_type(*argument.image));
            for (const std::uint64_t side : argument.image->size)
                argument.count *= side;
        } else if (is_buffer(parameter) || parameter.kind == ParameterKind::local) {
            argument.count = 0;
        }
        if (const std::size_t first = first_alias(at); is_buffer(parameter) && first != at)
            argument.same_as = first;
        const ArgumentHint* hint = subject_.hint_for(parameter.name);
        if (hint == nullptr)
            return argument;
        if (!hint->between.empty()) {
            const auto [low, high] = range_of(*hint);
            const std::vector<double> ends{static_cast<double>(low), static_cast<double>(high)};
            argument.integers = argument.floats = {ends[0], ends[1], 0, ends};
        }
        if (!hint->count.empty()) {
            const std::uint64_t each = std::max<std::uint64_t>(parameter.type.size, 1);
            const Number count = std::max<Number>(evaluated(hint->count[0]), 1);
            // Past the limit, the buffer grows as one of unknown size does.
            if (count * each <= largest_hinted_buffer) {
                MadeUpArgument& whole = argument.same_as ? launch_.arguments[*argument.same_as] : argument;
                whole.count = (static_cast<std::uint64_t>(count) * each + whole.type.size - 1) / whole.type.size;
            }
        }
        return argument;
    }

    const Guess& guess_;
    const Subject& subject_;
    const std::vector<Input>& inputs_;
    Triple local_;
    Triple global_{};
    std::vector<std::optional<Number>> values_;
    Strings unfinished_;
    Scope scope_;
    MadeUpLaunch launch_;
};

Choice first_choice(const Input& input, const Role& role) {
    using Base = Choice::Base;
    if (is_floating(input.scalar))
        return {0.5};
    switch (role.kind) {
    case Role::Kind::extent:
        return {0, Base::global_size, role.axis};
    case Role::Kind::plane:
        return {0, Base::plane};
    case Role::Kind::group_size:
        return {0, Base::local_size, role.axis};
    case Role::Kind::group_count:
        return {0, Base::group_count, role.axis};
    case Role::Kind::margin:
        return {2};
    case Role::Kind::offset:
        return {0};
    default:
        return {4};
    }
}

} // namespace

Subject::Subject(const Program& program, const ExploreQuestion& question)
    : program(program), question(question), dependence(program, question.kernel),
      reading(read_kernel(program, question.kernel, dependence)) {}

const ArgumentHint* Subject::hint_for(const std::string& name) const {
    const auto found = std::ranges::find(question.hint.arguments, name, &ArgumentHint::name);
    return found != question.hint.arguments.end() ? &*found : nullptr;
}

Guess first_guess(const Subject& subject) {
    const Reading& reading = subject.reading;
    const auto tiled = std::ranges::count(reading.axes, true, &AxisUse::has_local_id);
    const auto asked = std::ranges::count_if(reading.axes, &AxisUse::is_asked);
    Guess guess{.data = std::vector<DataChoice>(subject.signature().parameters.size())};
    for (unsigned axis = 0; axis < 3; ++axis) {
        const AxisUse& use = reading.axes[axis];
        std::uint64_t& local = guess.local[axis];
        if (use.has_local_id)
            local = !use.sizes.empty() && volume(guess.local) * use.sizes[0] <= 1024 ? use.sizes[0]
                    : tiled == 1                                                     ? 16
                    : tiled == 2                                                     ? 8
                                                                                     : 4;
        else if (use.has_global_id && tiled == 0)
            local = asked == 1 ? 16 : asked == 2 ? 4 : 2;
        if (use.has_global_id || use.has_group_id)
            guess.groups[axis] = local == 1 && !subject.has_fixed_group() && asked < 3 ? 4 : 2;
    }
    for (std::size_t input = 0; input < reading.roles.size(); ++input)
        guess.values.push_back(first_choice(subject.dependence.inputs()[input], reading.roles[input]));
    return guess;
}

MadeUpLaunch launch_for(const Guess& guess, const Subject& subject) {
    return LaunchMaker(guess, subject).make();
}

void check_hint(const Subject& subject) {
    Strings names;
    Strings buffers;
    for (const Parameter& parameter : subject.signature().parameters) {
        names.push_back(parameter.name);
        for (std::uint64_t lane = 0; lane < std::min<std::uint64_t>(lane_count(parameter.type), 256); ++lane)
            add_once(names, parameter.name + lane_name(parameter.type, lane));
        if (is_buffer(parameter))
            buffers.push_back(parameter.name);
    }
    const std::string& kernel = subject.signature().name;
    for (const ArgumentHint& hint : subject.question.hint.arguments) {
        if (!contains(names, hint.name))
            throw InputError(hint.place,
                             fmt::format("in the kernel '{}': {}", kernel, unknown_name("argument", hint.name, names)));
        const auto parameter = std::ranges::find(subject.signature().parameters, hint.name, &Parameter::name);
        const bool is_local =
            parameter != subject.signature().parameters.end() && parameter->kind == ParameterKind::local;
        if (!hint.count.empty() && !contains(buffers, hint.name) && !is_local)
            throw InputError(hint.place, fmt::format("'{}' of the kernel '{}' is no buffer, so it has no 'count'",
                                                     hint.name, kernel));
        if (!hint.one_of.empty() &&
            (is_local || (contains(buffers, hint.name) && !contains(buffers, hint.one_of[0].text))))
            throw InputError(hint.place, fmt::format("'{}' of the kernel '{}' is a buffer: write {{ count = ... }}, or "
                                                     "the name of the global buffer that it is the same as",
                                                     hint.name, kernel));
    }
}

} // namespace clport::simulator
