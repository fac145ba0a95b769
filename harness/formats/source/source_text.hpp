#pragma once

// What can be told of a source from its text, with no compiler.

#include "support/files.hpp"

namespace clport {

/// Throws InputError for a pipe or a device, which would be empty or block when it is read a second time.
void refuse_stream(const fs::path& file);

/// Empty for a file that cannot be read. If it matters, the check that needs the file says why.
std::string text_or_nothing(const fs::path& file);

/// Whether `word` is in the text, and not only as part of a longer name.
bool has_word(std::string_view text, std::string_view word);

/// What follows "#" and the name `directive` on a line, trimmed; empty for other lines.
std::string_view directive_operand(std::string_view line, std::string_view directive);

/// What follows "#include" on a line, trimmed; empty for other lines.
std::string_view include_operand(std::string_view line);

/// The name between the quotes or angle brackets of an operand; empty where a macro gives it.
std::string_view included_name(std::string_view operand);

} // namespace clport
