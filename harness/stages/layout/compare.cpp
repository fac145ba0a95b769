#include "stages/layout/compare.hpp"

#include "stages/layout/coverage.hpp"
#include "stages/layout/partners.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

using MaybeDifference = std::optional<Difference>;

Difference in_offset(const Field& device, const Field& other) {
    return {device, other, fmt::format("is at offset {}", device.offset), fmt::format("at {}", other.offset)};
}

Difference in_size(const Field& device, const Field& other) {
    return {device, other, "takes " + counted(device->size, "byte"), std::to_string(other->size)};
}

Difference in_stride(const Field& device, const Field& other) {
    return {device, other, "has a stride of " + counted(device->members.front().size, "byte"),
            std::to_string(other->members.front().size)};
}

std::string describe(const Layout& scalar) {
    if (scalar.kind == TypeKind::bit_field)
        return "a bit-field";
    return fmt::format("{} {}-byte {}", scalar.size == 8 ? "an" : "a", scalar.size, name_of(scalar.kind));
}

/// What the host has in the place of a scalar for which it has no equal.
Difference in_content(const Field& device, const Field& host) {
    const std::string fact = fmt::format("is {} at offset {}", describe(*device.layout), device.offset);
    const auto found = scalar_at(host, device.offset);
    if (!found)
        return {device, host, fact, device.offset < host.end() ? "padding" : "past the struct's end"};
    const std::string name = found->path == device.path ? "" : found->path + ", ";
    const std::string start = found->offset == device.offset ? "" : fmt::format(" at {}", found->offset);
    return {device, *found, fact, name + describe(*found->layout) + start + (name.empty() ? "" : ",")};
}

MaybeDifference compare_members(const Field& device, const Field& host);

/// Whether two tables of one name are indexed differently, as m[3][4] and m[4][3] are. Vectors may regroup whole rows.
bool has_other_rows(const Field& device, const Field& host) {
    const Layout& row = device->members.front();
    const Layout& host_row = host->members.front();
    if (device->name != host->name || !is_sequence(row) || !is_sequence(host_row) || row.size == host_row.size)
        return false;
    const auto [shorter, longer] = std::minmax(row.size, host_row.size);
    const bool has_vector = row.kind == TypeKind::vector || host_row.kind == TypeKind::vector;
    return !has_vector || shorter == 0 || longer % shorter != 0;
}

MaybeDifference compare_sequences(const Field& device, const Field& host) {
    const Field element = element_of(device, 0);
    const Field host_element = element_of(host, 0);
    if (is_scalar(*element.layout) && is_scalar(*host_element.layout)) {
        if (!is_same_scalar(*element.layout, *host_element.layout))
            return in_content(element, host_element);
    } else if (device->count == host->count || element->size == host_element->size) {
        if (auto difference = compare_members(element, host_element))
            return difference;
        if (element->size != host_element->size)
            return in_stride(device, host);
        // A flexible array holds no bytes, so nothing else looks at its element.
        if (const auto gap = first_uncovered(element, host_element))
            return in_content(*gap, host_element);
    } else if (has_other_rows(device, host)) {
        return in_stride(device, host);
    }
    if (device->kind == host->kind && device->size != host->size)
        return in_size(device, host);
    return std::nullopt;
}

/// Compares two fields that stand for each other, and in turn their members that do.
MaybeDifference compare_members(const Field& device, const Field& host) {
    if (device.offset != host.offset)
        return in_offset(device, host);
    if (device->is_opaque)
        return device->size == host->size ? MaybeDifference() : in_size(device, host);
    if (is_sequence(*device.layout) && is_sequence(*host.layout))
        return compare_sequences(device, host);
    if (is_scalar(*device.layout) && is_scalar(*host.layout) && device->name == host->name)
        return is_same_scalar(*device.layout, *host.layout) ? MaybeDifference() : in_content(device, host);
    if (!is_record(*device.layout) || !is_record(*host.layout))
        return std::nullopt;
    for (const Partners& member : partner_members(device, host)) {
        if (!member.host && member.device->is_opaque) {
            return Difference{
                member.device, host,
                fmt::format("takes {} at offset {}", counted(member.device->size, "byte"), member.device.offset),
                "no member does"};
        }
        // Two unions' members all have one offset, so only a name can say which stand for each other.
        const bool is_guess =
            member.host && member.device->name != (*member.host)->name && device->kind == TypeKind::union_type;
        if (auto difference = member.host && !is_guess ? compare_members(member.device, *member.host) : std::nullopt)
            return difference;
    }
    return std::nullopt;
}

MaybeDifference compare_measures(const Field& measured, const Field& predicted) {
    if (measured.offset != predicted.offset)
        return in_offset(measured, predicted);
    for (std::size_t i = 0; measured->kind != TypeKind::vector && i < measured->members.size(); ++i) {
        const auto part = [i](const Field& whole) {
            return is_record(*whole.layout) ? member_of(whole, whole->members[i]) : element_of(whole, 0);
        };
        if (auto difference = compare_measures(part(measured), part(predicted)))
            return difference;
    }
    return measured->size == predicted->size ? MaybeDifference() : in_size(measured, predicted);
}

/// `whole_host` is the outermost struct, in which a member without a partner may still have its equal.
void add_member_differences(const Field& device, const Field& host, const Field& whole_host,
                            std::vector<Difference>& found) {
    for (const auto& [member, partner] : partner_members(device, host)) {
        const bool is_paired = partner && device->kind != TypeKind::union_type;
        if (const auto difference = is_paired ? compare_members(member, *partner) : std::nullopt) {
            found.push_back(*difference);
            Field inner = member;
            Field host_inner = *partner;
            while (is_sequence(*inner.layout) && is_sequence(*host_inner.layout)) {
                inner = element_of(inner, 0);
                host_inner = element_of(host_inner, 0);
            }
            if (!member->is_opaque && is_record(*inner.layout) && is_record(*host_inner.layout))
                add_member_differences(inner, host_inner, whole_host, found);
        } else if (const auto gap =
                       device->kind == TypeKind::union_type ? std::nullopt : first_uncovered(member, whole_host)) {
            found.push_back(in_content(*gap, whole_host));
        }
    }
}

} // namespace

std::optional<Difference> compare_with_host(const Layout& device, const Layout& host) {
    const Field ours{&device};
    const Field theirs{&host};
    auto by_name = compare_members(ours, theirs);
    const auto gap = first_uncovered(ours, theirs);
    // A member that is wrong as a whole explains a gap inside it.
    if (by_name && (!gap || gap->offset >= by_name->device.offset))
        return by_name;
    if (gap)
        return in_content(*gap, theirs);
    return device.size == host.size ? MaybeDifference() : in_size(ours, theirs);
}

std::vector<Difference> all_differences(const Layout& device, const Layout& host) {
    const Field ours{&device};
    const Field theirs{&host};
    std::vector<Difference> found;
    if (is_record(device) && is_record(host))
        add_member_differences(ours, theirs, theirs, found);
    if (device.size != host.size)
        found.push_back(in_size(ours, theirs));
    return found;
}

std::optional<Difference> compare_measures(const Layout& measured, const Layout& predicted) {
    const Field ours{&measured};
    const Field theirs{&predicted};
    if (auto difference = compare_measures(ours, theirs); difference || measured.alignment == predicted.alignment)
        return difference;
    return Difference{ours, theirs, "is aligned to " + counted(measured.alignment, "byte"),
                      fmt::format("to {}", predicted.alignment)};
}

} // namespace clport
