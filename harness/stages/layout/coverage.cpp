#include "stages/layout/coverage.hpp"

#include "stages/layout/compare.hpp"

#include <numeric>

namespace clport {
namespace {

constexpr std::uint64_t max_steps = 2'000'000;

/// Adds `field` and every part of it that holds the byte at `offset`, outermost first. Unions give several scalars.
void add_holders(const Field& field, std::uint64_t offset, std::vector<Field>& holders) {
    if (offset < field.offset || offset >= field.end())
        return;
    holders.push_back(field);
    if (is_sequence(*field.layout))
        add_holders(element_of(field, (offset - field.offset) / field->members.front().size), offset, holders);
    if (!is_record(*field.layout))
        return;
    for (const Layout& member : field->members) {
        if (field.offset + member.offset <= offset && offset < field.offset + member.offset + member.size)
            add_holders(member_of(field, member), offset, holders);
    }
}

std::vector<Field> holders_of(const Field& field, std::uint64_t offset) {
    std::vector<Field> holders;
    add_holders(field, offset, holders);
    return holders;
}

class Coverage {
public:
    std::optional<Field> first_gap(const Field& device, const Field& host) {
        if (++steps_ > max_steps)
            throw TooIntricate("its arrays are shaped too differently on the two sides to compare");
        if (device->is_opaque || is_padding(*device.layout) || device->size == 0)
            return std::nullopt;
        if (is_sequence(*device.layout))
            return first_gap_in_sequence(device, host);
        if (device->kind == TypeKind::union_type && is_view_of_plain_data(device, host))
            return std::nullopt;
        for (const Layout& member : device->members) {
            if (auto gap = first_gap(member_of(device, member), host))
                return gap;
        }
        const auto is_equal = [&](const Field& held) {
            return held.offset == device.offset && is_same_scalar(*device.layout, *held.layout);
        };
        if (is_record(*device.layout) || std::ranges::any_of(holders_of(host, device.offset), is_equal))
            return std::nullopt;
        return device;
    }

private:
    /// A kernel may put a union over data that the host declares as just one of the union's largest members.
    bool is_view_of_plain_data(const Field& device, const Field& host) {
        const auto is_union = [](const Field& held) { return held->kind == TypeKind::union_type; };
        if (std::ranges::any_of(holders_of(host, device.offset), is_union))
            return false;
        const std::uint64_t largest = std::ranges::max_element(device->members, {}, &Layout::size)->size;
        return std::ranges::any_of(device->members, [&](const Layout& member) {
            return member.size == largest && !is_padding(member) && !first_gap(member_of(device, member), host);
        });
    }

    std::optional<Field> first_gap_in_sequence(const Field& device, const Field& host) {
        for (std::uint64_t index = 0; index < device->count;) {
            const std::uint64_t covered = covered_run(device, index, host);
            if (auto gap = covered == 0 ? first_gap(element_of(device, index), host) : std::nullopt)
                return gap;
            index += std::max<std::uint64_t>(covered, 1);
        }
        return std::nullopt;
    }

    /// How many elements from `index` on one of the host's arrays is known to cover. Two arrays fall back into step
    /// after a period, so one period proves them all, however long they are.
    std::uint64_t covered_run(const Field& device, std::uint64_t index, const Field& host) {
        const std::uint64_t stride = device->members.front().size;
        const std::uint64_t start = device.offset + index * stride;
        for (const Field& array : holders_of(host, start)) {
            if (!is_sequence(*array.layout))
                continue;
            const std::uint64_t host_stride = array->members.front().size;
            const std::uint64_t period = host_stride / std::gcd(stride, host_stride);
            const std::uint64_t run = std::min(device->count - index, (array.end() - start) / stride);
            std::uint64_t proven = 0;
            while (run > period && proven < period && !first_gap(element_of(device, index + proven), array))
                ++proven;
            if (proven == period)
                return run;
        }
        return 0;
    }

    std::uint64_t steps_ = 0;
};

bool is_whole_number(const Layout& scalar) {
    return scalar.kind == TypeKind::integer || scalar.kind == TypeKind::address_sized;
}

/// Hosts have no half, and keep its bits in an unsigned short, as cl_half does.
bool holds_half(const Layout& scalar) {
    return scalar.size == 2 && (scalar.kind == TypeKind::floating || (is_whole_number(scalar) && scalar.is_unsigned));
}

} // namespace

bool is_same_scalar(const Layout& device, const Layout& host) {
    return is_scalar(host) && device.size == host.size &&
           (device.kind == host.kind || (is_whole_number(device) && is_whole_number(host)) ||
            (holds_half(device) && holds_half(host)));
}

std::optional<Field> first_uncovered(const Field& device, const Field& host) {
    return Coverage().first_gap(device, host);
}

std::optional<Field> scalar_at(const Field& field, std::uint64_t offset) {
    for (const Field& held : holders_of(field, offset)) {
        if (is_scalar(*held.layout))
            return held;
    }
    return std::nullopt;
}

} // namespace clport
