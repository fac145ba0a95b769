#pragma once

#include "model/finding.hpp"

#include <string_view>

namespace clport {

/// An error or warning in a build log, at the place that the driver names.
struct LogEntry {
    bool is_error = false;
    /// Its file is empty where the line names no place.
    Place place;
    std::string message;
    /// For a place inside a macro, where its text is written, outermost macro first.
    std::vector<Place> spellings;
    std::vector<Note> notes;
};

/// Reads "FILE:LINE:COLUMN: error: TEXT" and PoCL's "error: FILE:LINE:COLUMN: TEXT". Other lines are passed over.
std::vector<LogEntry> parse_driver_log(std::string_view log);

} // namespace clport
