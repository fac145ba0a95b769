#include "stages/layout/fields.hpp"

#include <fmt/format.h>

#include <cctype>

namespace clport {
namespace {

/// The lower-case words of a name in snake or camel case, without digits.
Strings words_of_name(const std::string& name) {
    std::string spaced;
    unsigned char previous = ' ';
    for (const unsigned char c : name) {
        if (std::isupper(c) != 0 && std::islower(previous) != 0)
            spaced += ' ';
        spaced += std::isalpha(c) != 0 ? static_cast<char>(c) : ' ';
        previous = c;
    }
    return words(lower(spaced));
}

} // namespace

Field member_of(const Field& record, const Layout& member) {
    const bool needs_dot = !record.path.empty() && !member.name.empty();
    return {&member, record.offset + member.offset, record.path + (needs_dot ? "." : "") + member.name};
}

Field element_of(const Field& sequence, std::uint64_t index) {
    const Layout& element = sequence->members.front();
    const bool is_lane = sequence->kind == TypeKind::vector;
    return {&element, sequence.offset + index * element.size,
            is_lane ? fmt::format("{}.s{:x}", sequence.path, index) : fmt::format("{}[{}]", sequence.path, index)};
}

std::vector<Field> named_members(const Field& record) {
    std::vector<Field> fields;
    for (const Layout& member : record->members) {
        if (!member.name.empty())
            fields.push_back(member_of(record, member));
        else if (is_record(member))
            append(fields, named_members(member_of(record, member)));
    }
    return fields;
}

void walk_fields(const Field& field, const std::function<bool(const Field&)>& visit) {
    if (!visit(field))
        return;
    if (field->kind == TypeKind::array)
        walk_fields(element_of(field, 0), visit);
    if (is_record(*field.layout)) {
        for (const Layout& member : field->members)
            walk_fields(member_of(field, member), visit);
    }
}

bool is_padding(const Layout& member) {
    static const Strings fillers =
        words("pad pads padding padder reserved rsvd rsv unused dummy filler spare spacer gap hole slack align");
    if (member.name.empty() || member.is_read || member.is_opaque)
        return false;
    const Strings name = words_of_name(member.name);
    return name.empty() || std::ranges::any_of(name, [](const std::string& word) { return contains(fillers, word); });
}

std::string struct_name(const Layout& record) {
    return record.type_names.empty() ? record.type : record.type_names.front();
}

} // namespace clport
