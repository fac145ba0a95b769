#pragma once

#include "model/program.hpp"

namespace clport {

/// Joins a program's preludes and sources. A byte order mark is dropped, and a C++ raw string's delimiters around a
/// file and the ignored #include lines become spaces. Throws InputError for a file that cannot be read.
Source assemble_source(const Program& program);

/// `text` with the delimiters of the C++ raw strings that wrap it, R"( and )", turned into spaces.
std::string unwrap_raw_strings(std::string text);

/// What follows "#include" on a line, trimmed; empty for other lines.
std::string_view include_operand(std::string_view line);

/// The name between the quotes or angle brackets of an operand; empty where a macro gives it.
std::string_view included_name(std::string_view operand);

} // namespace clport
