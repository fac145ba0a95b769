#pragma once

// What can be told of C source from its lines, with no compiler.

#include <string_view>

namespace clport {

/// Whether `word` is in the text, and not only as part of a longer name.
bool has_word(std::string_view text, std::string_view word);

/// What follows "#" and the name `directive` on a line, trimmed; empty for other lines.
std::string_view directive_operand(std::string_view line, std::string_view directive);

/// What follows "#include" on a line, trimmed; empty for other lines.
std::string_view include_operand(std::string_view line);

/// The name between the quotes or angle brackets of an operand; empty where a macro gives it.
std::string_view included_name(std::string_view operand);

} // namespace clport
