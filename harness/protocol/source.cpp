#include "protocol/source.hpp"

#include "model/json.hpp"
#include "support/text.hpp"
#include <tuple>

namespace clport {
namespace {

int line_count(std::string_view text) {
    return static_cast<int>(lines(text).size());
}

Place place_in_segment(const Segment& segment, int line, int column) {
    const auto position = [](const Anchor& anchor) { return std::pair(anchor.line, anchor.column); };
    // A driver may give no column.
    const auto after = std::ranges::upper_bound(segment.anchors, std::pair(line, std::max(column, 1)), {}, position);
    if (after == segment.anchors.begin())
        return {segment.file, line, column};
    const Anchor& anchor = after[-1];
    if (anchor.is_verbatim && line > anchor.line)
        return {segment.file, anchor.file_line + line - anchor.line, column};
    const int offset = anchor.is_verbatim ? column - anchor.column : 0;
    return {segment.file, anchor.file_line, column == 0 ? 0 : anchor.file_column + offset};
}

} // namespace

void append_segment(Source& source, const std::string& file, std::string_view text, bool had_byte_order_mark) {
    source.segments.push_back({file, line_count(source.text) + 1, had_byte_order_mark});
    source.text += text;
    if (!text.ends_with('\n'))
        source.text += '\n';
    // A last line that ends in a backslash must not swallow the next file's first.
    if (trim(text).ends_with('\\'))
        source.text += '\n';
}

void prepend_lines(Source& source, std::string_view text) {
    Source head;
    append_segment(head, "", text);
    const int added = line_count(head.text);
    for (Segment& segment : source.segments)
        segment.first_line += added;
    source.segments.insert(source.segments.begin(), head.segments.front());
    source.text.insert(0, head.text);
}

Place original_place(const Source& source, int line, int column) {
    for (auto segment = source.segments.rbegin(); segment != source.segments.rend(); ++segment) {
        if (segment->first_line <= line)
            return segment->file.empty() ? Place{} : place_in_segment(*segment, line - segment->first_line + 1, column);
    }
    return {};
}

// A string can have thousands, so they go without keys.
void to_json(Json& json, const Anchor& value) {
    json = std::tie(value.line, value.column, value.file_line, value.file_column, value.is_verbatim);
}

void from_json(const Json& json, Anchor& value) {
    value = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4)};
}

CLPORT_DEFINE_JSON(Segment, file, first_line, had_byte_order_mark, anchors)
CLPORT_DEFINE_JSON(Source, text, segments)

} // namespace clport
