#pragma once

#include "formats/changes/changes_file.hpp"
#include "platform/files/files.hpp"

#include <map>

namespace clport {

/// The folder that a recording is written to. No file is ever replaced or removed but those of an earlier recording
/// that are still as they were written. Every function throws InputError.
class Destination {
public:
    /// Refuses a folder that holds anything else but changes.toml, or that cannot be written. Changes nothing.
    explicit Destination(const std::string& name);

    /// As the user typed it.
    const std::string& name() const { return name_; }
    /// Absolute.
    const fs::path& folder() const { return folder_; }

    void remove_earlier_recording();
    /// `file` is relative to the folder.
    void write(const std::string& file, std::string_view content);

private:
    void remove(const std::string& file);
    bool is_ours(const fs::path& file) const;
    void note(const std::string& file, const std::string& hash);

    std::string name_;
    fs::path folder_;
    /// By relative name.
    std::map<std::string, std::string> hashes_;
};

} // namespace clport
