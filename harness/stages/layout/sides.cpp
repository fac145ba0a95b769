#include "stages/layout/sides.hpp"

#include "stages/layout/partners.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

bool holds_records(const Layout& layout) {
    return layout.kind == TypeKind::array &&
           (is_record(layout.members.front()) || holds_records(layout.members.front()));
}

/// An array of structs shows its first element member by member, and the others as one span.
void add_spans(const Field& field, std::vector<FieldSpan>& spans) {
    if (is_record(*field.layout) && !field->members.empty()) {
        for (const Layout& member : field->members)
            add_spans(member_of(field, member), spans);
    } else if (holds_records(*field.layout) && field->count > 0) {
        add_spans(element_of(field, 0), spans);
        const Field second = element_of(field, 1);
        if (field->count > 1) {
            const std::string path =
                field->count == 2 ? second.path : fmt::format("{}[1..{}]", field.path, field->count - 1);
            spans.push_back({path, second->type, second.offset, field.end() - second.offset});
        }
    } else {
        spans.push_back({field.path, field->type, field.offset, field->size});
    }
}

/// The span that is `field`, holds it, or starts it; empty for the whole struct.
std::string span_of(const Field& field, const std::vector<FieldSpan>& spans) {
    std::string holder;
    for (const FieldSpan& span : spans) {
        if (span.path == field.path)
            return span.path;
        if (holder.empty() && !field.path.empty() && span.offset <= field.offset &&
            field.offset < span.offset + span.size)
            holder = span.path;
    }
    return holder;
}

/// Hosts keep halves in integers, so two bytes may be either.
std::string demanded_kind(const Layout& device, const Layout& host) {
    if (!is_scalar(device) || !is_scalar(host) || device.is_opaque || device.size == 2)
        return "";
    return device.kind == TypeKind::floating ? "floating" : "integer";
}

void add_demands(const Field& device, const Field& host, ByPosition by_position, std::vector<HostDemand>& demands) {
    if (host->is_private || host->kind == TypeKind::bit_field || device->size == 0)
        return;
    // float[3] may stand for float3, and a nested struct may leave its last padding to the one that holds it.
    const bool size_may_differ = !host.path.empty() && !device->is_opaque && device->size != host->size &&
                                 (by_position == ByPosition::no || is_record(*device.layout));
    demands.push_back(
        {host.path, device.offset, size_may_differ ? 0 : device->size, demanded_kind(*device.layout, *host.layout)});
    if (device->is_opaque)
        return;
    if (is_sequence(*device.layout) && host->kind == TypeKind::array && !host->is_wrapped &&
        device->count == host->count)
        add_demands(element_of(device, 0), element_of(host, 0), by_position, demands);
    if (!is_record(*device.layout) || !is_record(*host.layout))
        return;
    for (const Partners& member : partner_members(device, host, by_position)) {
        const bool is_guess =
            device->kind == TypeKind::union_type && member.host && member.device->name != (*member.host)->name;
        if (member.host && !is_guess)
            add_demands(member.device, *member.host, by_position, demands);
    }
}

} // namespace

LayoutSide layout_side(const Layout& layout, std::string kind, Strings on, const Field* first_difference) {
    LayoutSide side{std::move(kind), std::move(on), layout.size, layout.alignment};
    add_spans({&layout}, side.fields);
    if (first_difference != nullptr)
        side.first_difference = span_of(*first_difference, side.fields);
    return side;
}

std::vector<HostDemand> host_demands(const Layout& device, const Layout& host, bool agrees) {
    std::vector<HostDemand> demands;
    add_demands({&device}, {&host}, agrees ? ByPosition::no : ByPosition::yes, demands);
    return demands;
}

} // namespace clport
