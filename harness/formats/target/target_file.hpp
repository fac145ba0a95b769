#pragma once

// Target files, which are TOML with the keys of `clport targets --json`.

#include "formats/toml/toml_file.hpp"
#include "model/target.hpp"

namespace clport {

/// `base`, with each key that `file` has in place of its own; `defines` are added. The caller sees to `extends`.
Target read_target(const TomlValue& file, Target base);

/// The target file that describes `target`, to be saved in `folder`.
std::string target_file_text(const Target& target, const fs::path& folder);

} // namespace clport
