#pragma once

#include "formats/embedded/mapped_text.hpp"

#include <map>

namespace clport::embedded {

/// Takes out branches' holes unless each has its end.
MappedText with_closed_branches(const MappedText& text);

using HoleValues = std::map<std::string, std::string>;

/// A hole that has no value is left empty.
MappedText filled(const MappedText& text, const HoleValues& values);

/// The values with which the branches around `offset` are taken.
HoleValues branches_to(std::string_view text, std::size_t offset);

} // namespace clport::embedded
