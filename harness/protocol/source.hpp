#pragma once

#include "model/json_fwd.hpp"
#include "support/error.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clport {

/// A run of a Source's lines that comes from one file.
struct Segment {
    /// Absolute; empty for lines of our own.
    std::string file;
    /// The Source's line that is the file's first.
    int first_line = 1;
    bool had_byte_order_mark = false;
};

/// A program's files joined into the one text that a compiler is handed. Each file keeps its columns, counted after
/// any byte order mark.
struct Source {
    std::string text;
    std::vector<Segment> segments;
};

/// Adds whole lines after the others.
void append_segment(Source& source, const std::string& file, std::string_view text, bool had_byte_order_mark = false);

/// Adds lines of our own before the others.
void prepend_lines(Source& source, std::string_view text);

/// The user's place for a line and column of `source.text`. Its file is empty in lines of our own.
Place original_place(const Source& source, int line, int column);

CLPORT_DECLARE_JSON(Segment);
CLPORT_DECLARE_JSON(Source);

} // namespace clport
