#include "protocol/source.hpp"

#include "model/json.hpp"
#include "support/text.hpp"

namespace clport {
namespace {

int line_count(std::string_view text) {
    return static_cast<int>(lines(text).size());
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
            return segment->file.empty() ? Place{} : Place{segment->file, line - segment->first_line + 1, column};
    }
    return {};
}

CLPORT_DEFINE_JSON(Segment, file, first_line, had_byte_order_mark)
CLPORT_DEFINE_JSON(Source, text, segments)

} // namespace clport
