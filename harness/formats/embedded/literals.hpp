#pragma once

// The text that a literal or a stringify macro stands for.

#include "formats/embedded/mapped_text.hpp"
#include "formats/embedded/tokens.hpp"

#include <optional>
#include <span>

namespace clport::embedded {

MappedText literal_text(const Token& literal, const Language& language, const LineTable& table);

/// Of the argument of a macro that stringifies it.
MappedText stringified_text(std::span<const Token> argument, const LineTable& table);

/// The text of a kernel file that is wrapped in a stringify macro, or written as C literals, for the host to include.
/// Nothing for other files.
std::optional<MappedText> unwrapped_text(std::string_view file_text);

} // namespace clport::embedded
