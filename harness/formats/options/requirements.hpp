#pragma once

#include "formats/toml/toml_file.hpp"

namespace clport {

/// The entries of a table's `requires` or `has`, without spaces. A misspelt one would skip every device, so a name that
/// no device can have is refused.
Strings read_requirements(const TomlValue& table, std::string_view key);

} // namespace clport
