#pragma once

// changes.toml: what the user changes in a recording. It is applied whenever the recording is read, and a new
// recording leaves it alone.

#include "formats/toml/toml_file.hpp"

namespace clport {

inline constexpr std::string_view changes_file_name = "changes.toml";

/// Lists the files of a recording with their hashes, so that a later one knows what it may replace.
inline constexpr std::string_view manifest_name = ".clport-recording";

/// The top table of the changes in a folder; nothing if it has none. Throws InputError.
std::optional<TomlValue> read_changes(const fs::path& folder);

/// As read_changes, but nothing for a folder that holds no recording, whose changes.toml is someone else's.
std::optional<TomlValue> changes_of_recording(const fs::path& folder);

/// Whether one of the patterns under `key` matches the name, or there is no such key.
bool change_applies(const TomlValue& entry, std::string_view key, const std::string& name);

/// A hash of a text file that does not depend on its line ends. Throws InputError.
std::string hash_of_lines(const fs::path& file);

} // namespace clport
