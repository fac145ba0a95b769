#include "formats/embedded/edits.hpp"

#include "support/text.hpp"

namespace clport::embedded {
namespace {

bool holds_verbatim(const Segment& segment, const Place& place, int length) {
    const std::vector<Anchor>& anchors = segment.anchors;
    for (std::size_t index = 0; index + 1 < anchors.size(); ++index) {
        const Anchor& from = anchors[index];
        const Anchor& to = anchors[index + 1];
        const std::pair end = to.line == from.line
                                  ? std::pair(from.file_line, from.file_column + to.column - from.column)
                                  : std::pair(from.file_line + to.line - from.line, to.column);
        if (from.is_verbatim && std::pair(from.file_line, from.file_column) <= std::pair(place.line, place.column) &&
            std::pair(place.line, place.column + length) <= end)
            return true;
    }
    return false;
}

} // namespace

bool is_safe_fix(const Finding& finding, const Source& source) {
    const auto is_safe = [&](const Place& place, int length, std::string_view text) {
        const auto is_embedded = [&](const Segment& each) { return each.file == place.file && !each.anchors.empty(); };
        const auto holds_it = [&](const Segment& each) {
            return is_embedded(each) && holds_verbatim(each, place, length);
        };
        return std::ranges::none_of(source.segments, is_embedded) ||
               (std::ranges::any_of(source.segments, holds_it) &&
                text.find_first_of("\"'\\\r\n%${},#") == std::string::npos);
    };
    return is_safe(finding.place, finding.length, "") && std::ranges::all_of(finding.fix, [&](const Edit& edit) {
               return is_safe(edit.place, edit.length, edit.text);
           });
}

} // namespace clport::embedded
