// Coordinates are worked out in single precision, by the specification's formulas.

#include "backends/simulator/builtins/builtins.hpp"
#include "backends/simulator/builtins/pixels.hpp"
#include "backends/simulator/machine/machine.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clport::simulator {
namespace {

/// In the order of addressing_modes().
enum class Addressing : std::uint8_t { none, clamp_to_edge, clamp, repeat, mirrored_repeat };

using Texel = std::array<std::int64_t, 3>;

/// The two pixels along one axis that a linear filter mixes.
struct Neighbours {
    std::int64_t first = 0;
    std::int64_t second = 0;
    /// Of the second.
    double weight = 0;
    bool is_inside = true;
};

Neighbours neighbours_of(float coordinate, std::int64_t size, Addressing addressing, bool is_normalized,
                         bool is_linear) {
    if (addressing == Addressing::repeat)
        coordinate -= std::floor(coordinate);
    else if (addressing == Addressing::mirrored_repeat)
        coordinate = std::abs(coordinate - 2 * std::nearbyint(coordinate / 2));
    const float scaled = is_normalized ? coordinate * static_cast<float>(size) : coordinate;
    const float position = std::isnan(scaled) ? -1 : std::clamp(is_linear ? scaled - 0.5F : scaled, -0x1p40F, 0x1p40F);
    const auto first = static_cast<std::int64_t>(std::floor(position));
    const auto addressed = [&](std::int64_t index) {
        if (addressing == Addressing::repeat)
            return (index % size + size) % size;
        return addressing == Addressing::clamp ? index : std::clamp<std::int64_t>(index, 0, size - 1);
    };
    const bool is_inside = scaled >= 0 && scaled < static_cast<float>(size);
    return {addressed(first), addressed(first + 1), is_linear ? position - std::floor(position) : 0, is_inside};
}

/// One call on one image.
class ImageAccess {
public:
    ImageAccess(Machine& machine, WorkItem& item, const Routine& routine)
        : machine_(machine), item_(item), routine_(routine), image_(item[routine.arguments[0].lanes[0]]),
          object_(machine.memory()[image_.object]) {
        if (!object_.image)
            throw Unsupported("an image that is no argument of the kernel");
    }

    void read() {
        const bool has_sampler = routine_.arguments.size() == 3;
        const Bits sampler = has_sampler ? item_[routine_.arguments[1].lanes[0]].bits : 0;
        const Type type = routine_.result.type;
        Colour colour{};
        if (const std::optional<Colour> sampled = sample(routine_.arguments.back(), sampler))
            colour = *sampled;
        else
            doubt_ = Doubts::reported;
        if (doubt_ == 0 && !suits_function())
            doubt_ = machine_.undefined_result(item_, "undefined-result", [&] { return mismatch(); });
        for (std::size_t lane = 0; lane < routine_.result.lanes.size(); ++lane) {
            const Bits bits = type.is_real() ? real_bits(colour[lane], type.bits)
                              : suits_function()
                                  ? static_cast<Bits>(static_cast<std::int64_t>(colour[lane])) & low_bits(32)
                                  : 0;
            item_[routine_.result.lanes[lane]] = {bits, doubt_};
        }
    }

    void write() {
        const Value& coordinates = routine_.arguments[1];
        const Value& value = routine_.arguments[2];
        if (!are_defined(coordinates))
            return;
        Texel texel{};
        for (unsigned axis = 0; axis < layout().image.size.size(); ++axis)
            texel[axis] = static_cast<std::int64_t>(coordinate(coordinates, axis));
        if (!holds(texel))
            return report_outside(coordinates, "writes");
        if (!suits_function())
            return machine_.report(item_, "undefined-result", [&] { return mismatch(); });
        Colour colour{};
        for (std::size_t lane = 0; lane < value.lanes.size(); ++lane)
            colour[lane] = static_cast<double>(wide_value(item_[value.lanes[lane]].bits, value.type));
        const std::array<Bits, 4> stored = layout().stored_for(colour);
        std::array<Slot, 4> words;
        for (std::size_t at = 0; at < layout().channels.size(); ++at) {
            const std::size_t component = std::string_view("RGBA").find(layout().channels[at]);
            Slot& word = words[std::min<std::size_t>(at, layout().words - 1)];
            word.bits |= stored[at];
            word.doubt = Doubts::spread(word.doubt, item_[value.lane(component < 4 ? component : 0)].doubt);
        }
        machine_.write(item_, address_of(texel), layout().word.bytes(), std::span(words).first(layout().words));
    }

    void describe() {
        const Image& image = layout().image;
        const std::string_view what = std::string_view(routine_.name).substr(std::string_view("get_image_").size());
        const auto index_in = [](const Strings& names, const std::string& name) -> Bits {
            return std::ranges::find(names, name) - names.begin();
        };
        for (std::size_t lane = 0; lane < routine_.result.lanes.size(); ++lane) {
            const std::size_t axis = what == "height" ? 1 : what == "depth" ? 2 : lane;
            item_[routine_.result.lanes[lane]] = {
                what == "channel_order"       ? 0x10B0 + index_in(channel_orders(), image.order)
                : what == "channel_data_type" ? 0x10D0 + index_in(channel_types(), image.channel)
                : what == "array_size"        ? image.size.back()
                : what.starts_with("num_")    ? 1
                : axis < layout().dimensions  ? image.size[axis]
                                              : 0};
        }
    }

private:
    const PixelLayout& layout() const { return *object_.image; }

    std::int64_t size(unsigned axis) const {
        return axis < layout().image.size.size() ? static_cast<std::int64_t>(layout().image.size[axis]) : 1;
    }

    bool holds(const Texel& texel) const {
        return std::ranges::all_of(std::array{0U, 1U, 2U},
                                   [&](unsigned axis) { return texel[axis] >= 0 && texel[axis] < size(axis); });
    }

    Address address_of(const Texel& texel) const {
        Slot pointer = image_;
        pointer.bits += ((texel[2] * size(1) + texel[1]) * size(0) + texel[0]) * layout().pixel_size();
        return {pointer};
    }

    double coordinate(const Value& coordinates, unsigned axis) const {
        return static_cast<double>(wide_value(item_[coordinates.lanes[axis]].bits, coordinates.type));
    }

    bool are_defined(const Value& coordinates) {
        Doubt doubt = 0;
        for (unsigned axis = 0; axis < layout().image.size.size(); ++axis)
            doubt = std::max(doubt, item_[coordinates.lanes[axis]].doubt);
        return machine_.require_defined(item_, doubt, "is used as an image's coordinate");
    }

    bool suits_function() const {
        const bool wants_integers = routine_.name.ends_with('i');
        return wants_integers == layout().holds_integers() &&
               (!wants_integers || routine_.name.ends_with("ui") != layout().word.is_signed());
    }

    std::string mismatch() const {
        return fmt::format("{} is undefined for '{}', whose channels are {}", routine_.name, object_.name,
                           layout().image.channel);
    }

    void report_outside(const Value& coordinates, const char* verb) {
        machine_.report(item_, "out-of-bounds", [&] {
            Strings numbers;
            for (unsigned axis = 0; axis < layout().image.size.size(); ++axis)
                numbers.push_back(value_text(item_[coordinates.lanes[axis]].bits, coordinates.type));
            return fmt::format("{} {} the image '{}' at ({}), outside its {} pixels, with no addressing mode",
                               machine_.who(item_), verb, object_.name, join(numbers, ", "),
                               fmt::join(layout().image.size, " x "));
        });
    }

    Colour pixel(const Texel& texel) {
        if (!holds(texel))
            return layout().border();
        std::array<Slot, 4> words;
        machine_.read(item_, address_of(texel), layout().word.bytes(), std::span(words).first(layout().words));
        for (const Slot& word : words)
            doubt_ = Doubts::spread(doubt_, word.doubt);
        return layout().colour_of({words[0].bits, words[1].bits, words[2].bits, words[3].bits});
    }

    /// Nothing after a fault.
    std::optional<Colour> sample(const Value& coordinates, Bits sampler) {
        if (!are_defined(coordinates))
            return std::nullopt;
        const auto addressing = static_cast<Addressing>(sampler >> 1 & 7);
        const bool is_normalized = (sampler & 1) != 0;
        const bool is_linear = (sampler & 0x20) != 0;
        const bool has_integers = !coordinates.type.is_real();
        if ((has_integers && is_normalized) || (addressing >= Addressing::repeat && !is_normalized) ||
            (is_linear && (has_integers || layout().holds_integers()))) {
            doubt_ = machine_.undefined_result(item_, "sampler-misuse", [&] {
                return fmt::format("{} is undefined with this sampler and these coordinates", routine_.name);
            });
        }
        std::array<Neighbours, 3> axes{};
        for (unsigned axis = 0; axis < layout().image.size.size(); ++axis) {
            const double at = coordinate(coordinates, axis);
            const bool is_layer = axis == layout().dimensions;
            axes[axis] = is_layer ? neighbours_of(std::nearbyint(static_cast<float>(at)), size(axis),
                                                  Addressing::clamp_to_edge, false, false)
                                  : neighbours_of(static_cast<float>(at), size(axis), addressing, is_normalized,
                                                  is_linear && !has_integers);
            // A float does not hold every index of a large buffer.
            if (has_integers && at >= 0 && at < static_cast<double>(size(axis)))
                axes[axis] = {static_cast<std::int64_t>(at)};
            if (!is_layer && addressing == Addressing::none && !axes[axis].is_inside) {
                report_outside(coordinates, "reads");
                return std::nullopt;
            }
        }
        Colour colour{-0.0, -0.0, -0.0, -0.0};
        for (unsigned corner = 0; corner < (is_linear ? 8U : 1U); ++corner) {
            Texel texel;
            double weight = 1;
            for (unsigned axis = 0; axis < 3; ++axis) {
                const bool is_second = (corner >> axis & 1) != 0;
                texel[axis] = is_second ? axes[axis].second : axes[axis].first;
                weight *= is_second ? axes[axis].weight : 1 - axes[axis].weight;
            }
            if (weight == 0)
                continue;
            const Colour part = pixel(texel);
            for (std::size_t component = 0; component < 4; ++component)
                colour[component] += weight * part[component];
        }
        return colour;
    }

    Machine& machine_;
    WorkItem& item_;
    const Routine& routine_;
    Slot image_;
    const Object& object_;
    Doubt doubt_ = 0;
};

template <void (ImageAccess::*Act)()>
void run_on_image(Machine& machine, std::span<WorkItem* const> party, const Routine& routine) {
    (ImageAccess(machine, *party[0], routine).*Act)();
}

} // namespace

Lowered lower_image(Emitter& emitter, const Call& call) {
    if (call.name == "__translate_sampler_initializer")
        return call[0].lanes;
    if (call.operands.empty() || !call[0].spelling.starts_with("ocl_image"))
        return std::nullopt;
    if (call.name.starts_with("get_image_"))
        return emitter.call(call.routine(run_on_image<&ImageAccess::describe>));
    const bool is_read = call.name.starts_with("read_image");
    if (!is_read && !call.name.starts_with("write_image"))
        return std::nullopt;
    if (contains(call[0].spelling, "msaa") || call.operands.size() > 3)
        throw Unsupported("images with several samples or levels of detail");
    return emitter.call(call.routine(is_read ? run_on_image<&ImageAccess::read> : run_on_image<&ImageAccess::write>));
}

} // namespace clport::simulator
