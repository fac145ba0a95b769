#include "stages/layout/partners.hpp"

#include <map>

namespace clport {
namespace {

std::string loose_name(const Field& field) {
    const std::string name = lower(field->name);
    return replace_all(name.starts_with("m_") ? name.substr(2) : name, "_", "");
}

/// Gives each member without a partner the first free one of the host's with its key, and takes that out of `free`.
void match(std::vector<Partners>& members, std::vector<Field>& free,
           const std::function<std::string(const Field&)>& key_of) {
    std::multimap<std::string, Field*> by_key;
    for (Field& field : free)
        by_key.emplace(key_of(field), &field);
    for (Partners& member : members) {
        const std::string key = key_of(member.device);
        const auto found = by_key.lower_bound(key);
        if (member.host || found == by_key.end() || found->first != key)
            continue;
        member.host = *found->second;
        found->second->layout = nullptr;
        by_key.erase(found);
    }
    std::erase_if(free, [](const Field& field) { return field.layout == nullptr; });
}

} // namespace

std::vector<Partners> partner_members(const Field& device, const Field& host, ByPosition by_position) {
    std::vector<Partners> members;
    for (Field& member : named_members(device)) {
        if (!is_padding(*member.layout))
            members.push_back({std::move(member)});
    }
    std::vector<Field> free = named_members(host);
    match(members, free, [](const Field& field) { return field->name; });
    match(members, free, loose_name);
    if (by_position == ByPosition::yes) {
        const auto is_real = [](const Field& field) { return !is_padding(*field.layout); };
        if (std::ranges::count_if(free, is_real) == std::ranges::count_if(members, [](auto& m) { return !m.host; })) {
            std::erase_if(free, std::not_fn(is_real));
            match(members, free, [](const Field&) { return ""; });
        }
        return members;
    }
    match(members, free,
          [](const Field& field) { return std::to_string(field.offset) + "+" + std::to_string(field->size); });
    return members;
}

} // namespace clport
