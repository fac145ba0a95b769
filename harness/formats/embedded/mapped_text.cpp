#include "formats/embedded/mapped_text.hpp"

#include "support/text.hpp"

namespace clport::embedded {
namespace {

bool ends_line(std::string_view text, std::size_t at) {
    return text[at] == '\n' || (text[at] == '\r' && (at + 1 == text.size() || text[at + 1] != '\n'));
}

} // namespace

std::vector<Hole> holes_in(std::string_view text) {
    std::vector<Hole> holes;
    for (std::size_t at = text.find(hole_start); at != std::string_view::npos; at = text.find(hole_start, at + 1)) {
        const std::size_t end = text.find(hole_end, at);
        if (end != std::string_view::npos && end > at + 1 && (holes.empty() || holes.back().end <= at))
            holes.push_back({HoleKind{text[at + 1]}, std::string(text.substr(at + 2, end - at - 2)), at, end + 1});
    }
    return holes;
}

void MappedText::add(const MappedText& other, std::size_t begin, std::size_t end) {
    end = std::min(end, other.text.size());
    if (begin >= end)
        return;
    text.append(other.text, begin, end - begin);
    origins.insert(origins.end(), other.origins.data() + begin, other.origins.data() + end);
}

void MappedText::add(std::string_view made, Origin origin) {
    text += made;
    origins.resize(text.size(), {origin.line, origin.column, false});
}

void MappedText::add_hole(HoleKind kind, std::string_view name, Origin origin) {
    constexpr std::size_t longest_name = 80;
    // The name must not end a string or a comment of the kernel's that the hole stands in.
    std::string plain = replace_all(join(words(name.substr(0, longest_name)), " "), "*/", "* /");
    std::erase_if(plain, [](char c) { return c < ' ' || c == '\\'; });
    std::ranges::replace(plain, '"', '\'');
    add(std::string{hole_start, static_cast<char>(kind)} + plain + hole_end, origin);
}

LineTable::LineTable(std::string_view text) : text_(text), starts_{0} {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] <= '\r' && ends_line(text, at))
            starts_.push_back(at + 1);
    }
}

Origin LineTable::origin_of(std::string_view part) const {
    const std::size_t offset = part.data() - text_.data();
    const auto after = std::ranges::upper_bound(starts_, offset);
    return {static_cast<int>(after - starts_.begin()), static_cast<int>(offset - after[-1]) + 1, true};
}

void LineTable::copy(std::string_view part, MappedText& to) const {
    if (part.empty())
        return;
    Origin origin = origin_of(part);
    const std::size_t offset = part.data() - text_.data();
    for (std::size_t at = offset; at < offset + part.size(); ++at) {
        to.text += text_[at] == hole_start || text_[at] == hole_end ? ' ' : text_[at];
        to.origins.push_back(origin);
        origin = ends_line(text_, at) ? Origin{origin.line + 1, 1, true} : Origin{origin.line, origin.column + 1, true};
    }
}

MappedText placed_if_word(const MappedText& text, Origin use) {
    std::string letters = text.text;
    const std::vector<Hole> holes = holes_in(letters);
    for (auto hole = holes.rbegin(); hole != holes.rend() && hole->is_value(); ++hole)
        letters.erase(hole->begin, hole->end - hole->begin);
    if (!std::ranges::all_of(letters, is_identifier_character))
        return text;
    MappedText placed;
    placed.add(text.text, use);
    return placed;
}

MappedText whole_text(std::string_view text) {
    MappedText whole;
    LineTable(text).copy(text, whole);
    return whole;
}

void append_mapped(Source& source, const std::string& file, const MappedText& text) {
    append_segment(source, file, text.text);
    std::vector<Anchor>& anchors = source.segments.back().anchors;
    Origin expected;
    int line = 1;
    int column = 1;
    for (std::size_t at = 0; at < text.text.size(); ++at) {
        const Origin& origin = text.origins[at];
        if (origin != expected || anchors.empty())
            anchors.push_back({line, column, origin.line, origin.column, origin.is_verbatim});
        const bool is_last = ends_line(text.text, at);
        expected = !origin.is_verbatim ? origin
                   : is_last           ? Origin{origin.line + 1, 1, true}
                                       : Origin{origin.line, origin.column + 1, true};
        line += is_last ? 1 : 0;
        column = is_last ? 1 : column + 1;
    }
    const Origin last = text.origins.empty() ? Origin{1, 1} : text.origins.back();
    anchors.push_back({line, column, last.line, last.column, false});
}

} // namespace clport::embedded
