#pragma once

#include "model/json_fwd.hpp"
#include "support/error.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clport {

/// From here on, a segment's text stands at another place of its file.
struct Anchor {
    /// In the segment.
    int line = 0;
    int column = 0;
    int file_line = 0;
    int file_column = 0;
    /// The file has the same bytes. Else they all stand for what is at that one place, such as an escape.
    bool is_verbatim = false;

    bool operator==(const Anchor&) const = default;
};

/// A run of a Source's lines that comes from one file.
struct Segment {
    /// Absolute; empty for lines of our own.
    std::string file;
    /// The Source's line that is the file's first.
    int first_line = 1;
    bool had_byte_order_mark = false;
    /// In order. Empty where the segment is the whole file as it stands.
    std::vector<Anchor> anchors;

    bool operator==(const Segment&) const = default;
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

CLPORT_DECLARE_JSON(Anchor);
CLPORT_DECLARE_JSON(Segment);
CLPORT_DECLARE_JSON(Source);

} // namespace clport
