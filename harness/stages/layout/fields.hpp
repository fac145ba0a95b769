#pragma once

#include "protocol/layout.hpp"

#include <functional>

namespace clport {

/// A part of a Layout, which must outlive it, seen from the outermost struct.
struct Field {
    const Layout* layout = nullptr;
    std::uint64_t offset = 0;
    /// Such as "lights[0].position"; empty for the outermost struct.
    std::string path;

    const Layout* operator->() const { return layout; }
    std::uint64_t end() const { return offset + layout->size; }
};

Field member_of(const Field& record, const Layout& member);
Field element_of(const Field& sequence, std::uint64_t index);

/// A record's members that have names, with those of its base classes and anonymous members.
std::vector<Field> named_members(const Field& record);

/// Visits `field` and what it holds, of an array the first element. Where `visit` gives false, it goes no deeper.
void walk_fields(const Field& field, const std::function<bool(const Field&)>& visit);

/// Whether a kernel's member only fills a gap: its name says so, and the program never reads it.
bool is_padding(const Layout& member);

/// What messages call a struct.
std::string struct_name(const Layout& record);

} // namespace clport
