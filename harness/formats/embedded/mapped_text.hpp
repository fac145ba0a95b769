#pragma once

// Text that was taken out of one file, and knows where each byte stands in it.

#include "protocol/source.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clport::embedded {

/// What the host puts in at run time stands in the text as `hole_start`, a kind, a name and `hole_end`.
inline constexpr char hole_start = '\1';
inline constexpr char hole_end = '\2';

enum class HoleKind : char {
    value = 'v',
    integer = 'd',
    real = 'g',
    /// The content of the file with this name.
    file = 'f',
    /// These choose between stretches of the text. A branch is taken unless its value is "0", and a rare one if it is
    /// "1".
    branch = 'i',
    rare_branch = 'u',
    next_branch = 'l',
    last_branch = 'e',
    end = 'n'
};

inline bool is_value_hole(char kind) {
    return kind == 'v' || kind == 'd' || kind == 'g';
}

struct Hole {
    HoleKind kind;
    std::string name;
    std::size_t begin;
    std::size_t end;

    bool is_value() const { return is_value_hole(static_cast<char>(kind)); }
};

std::vector<Hole> holes_in(std::string_view text);

struct Origin {
    int line = 0;
    int column = 0;
    /// The file has this very byte there, and not an escape or a hole.
    bool is_verbatim = false;

    bool operator==(const Origin&) const = default;
};

struct MappedText {
    std::string text;
    /// One for each byte.
    std::vector<Origin> origins;

    bool operator==(const MappedText&) const = default;

    void add(const MappedText& other, std::size_t begin = 0, std::size_t end = std::string::npos);
    /// Adds bytes that all stand for what the file has at `origin`.
    void add(std::string_view made, Origin origin);
    void add_hole(HoleKind kind, std::string_view name, Origin origin);
    Origin origin_of(std::string_view part) const { return origins.at(part.data() - text.data()); }
};

/// Finds the places of views into a file's text, which must outlive it.
class LineTable {
public:
    explicit LineTable(std::string_view text);

    Origin origin_of(std::string_view part) const;
    /// Adds a part of the file as it stands.
    void copy(std::string_view part, MappedText& to) const;

private:
    std::string_view text_;
    std::vector<std::size_t> starts_;
};

/// A constant of one word, such as a kernel's name, belongs to the place where it is put in.
MappedText placed_if_word(const MappedText& text, Origin use);

MappedText whole_text(std::string_view text);

/// Adds it as a segment with anchors.
void append_mapped(Source& source, const std::string& file, const MappedText& text);

} // namespace clport::embedded
