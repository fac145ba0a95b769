#include "backends/simulator/machine/doubts.hpp"

namespace clport::simulator {
namespace {

constexpr OriginId first_warning = 1;
constexpr OriginId first_error = 0x8000;
constexpr std::size_t most_origins = 0x3F00;
/// Describing takes far longer than computing, so a place that keeps giving undefined results keeps an early example.
constexpr unsigned most_descriptions = 4096;

} // namespace

std::optional<std::uint32_t> Doubts::unset_object(Doubt doubt) {
    if (is_mild(doubt) || origin_of(doubt) >= first_error)
        return std::nullopt;
    return origin_of(doubt) - origin_of(unset_doubt(0));
}

Doubt Doubts::with_mask(Doubt doubt, Bits mask, unsigned width) {
    mask &= low_bits(width);
    if (mask == 0)
        return 0;
    if (mask == low_bits(width) || doubt == unknown)
        return spread(doubt);
    const auto found = mask_indices_.find(mask);
    if (found != mask_indices_.end())
        return spread(doubt) | found->second;
    if (masks_.size() > 0xFFFF)
        return spread(doubt);
    masks_.push_back(mask);
    return spread(doubt) | (mask_indices_[mask] = static_cast<Doubt>(masks_.size() - 1));
}

Doubt Doubts::of_bitwise(const Instruction& instruction, const Slot& a, const Slot& b) {
    const unsigned width = instruction.width();
    const Doubt doubt = std::max(a.doubt, b.doubt);
    const Bits in_a = mask_of(a.doubt);
    const Bits in_b = mask_of(b.doubt);
    const unsigned count = b.bits & (width - 1);
    const auto shifted = [&](Bits mask) { return b.doubt != 0 ? spread(doubt) : with_mask(doubt, mask, width); };
    switch (instruction.op) {
    case Op::bit_and:
        return with_mask(doubt, (in_a | in_b) & (in_a | a.bits) & (in_b | b.bits), width);
    case Op::bit_or:
        return with_mask(doubt, (in_a | in_b) & (in_a | ~a.bits) & (in_b | ~b.bits), width);
    case Op::shift_left:
        return shifted(in_a << count);
    case Op::shift_right:
        return shifted((in_a & low_bits(width)) >> count);
    case Op::shift_right_signed:
        return shifted(static_cast<Bits>(sign_extended(in_a, width) >> count));
    case Op::resize:
        return with_mask(doubt, in_a & low_bits(instruction.size), width);
    case Op::resize_signed:
        return with_mask(doubt, static_cast<Bits>(sign_extended(in_a, instruction.size)), width);
    default:
        return with_mask(doubt, in_a | in_b, width);
    }
}

Doubt Doubts::raise(Position position, Severity severity, const std::function<Finding()>& describe) {
    Site& site = sites_[position];
    Origin* latest = raised(site.latest);
    if (latest != nullptr && latest->was_reported)
        return severity == Severity::error ? site.latest : 0;
    if (latest != nullptr && (latest->is_kept || site.descriptions == most_descriptions))
        return site.latest;
    if (latest == nullptr) {
        std::deque<Origin>& origins = severity == Severity::error ? errors_ : warnings_;
        if (origins.size() == most_origins)
            throw Unsupported("a program with undefined results at more than 16,000 places");
        site.latest = static_cast<Doubt>((severity == Severity::error ? first_error : first_warning) + origins.size())
                      << 16;
        latest = &origins.emplace_back();
    }
    ++site.descriptions;
    latest->finding = describe();
    return site.latest;
}

Origin* Doubts::raised(Doubt doubt) {
    const OriginId id = origin_of(doubt);
    if (doubt != 0 && is_mild(doubt))
        return &warnings_[id - first_warning];
    return id >= first_error && doubt < reported ? &errors_[id - first_error] : nullptr;
}

} // namespace clport::simulator
