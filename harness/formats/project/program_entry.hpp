#pragma once

#include "formats/project/project.hpp"
#include "formats/toml/toml_file.hpp"

namespace clport {

/// Adds what one [[program]] describes to `project`. Throws InputError.
void read_program_entry(const TomlValue& entry, Project& project);

/// The targets that a table's `targets` names; empty without it.
std::vector<Target> read_targets(const TomlValue& table);

/// The files that the patterns under `key` match, in the patterns' order. A pattern that matches none is refused.
std::vector<fs::path> read_patterns(const TomlValue& table, std::string_view key);

/// Adds what a [[program]] of a recording's changes states.
void change_program(const TomlValue& entry, Program& program);

} // namespace clport
