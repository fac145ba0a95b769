#include "output/terminal/layout_table.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

namespace clport {
namespace {

constexpr std::size_t max_rows = 24;

/// What the two sides have at one offset. Unions take several rows.
struct Row {
    std::uint64_t offset = 0;
    std::array<std::string, 2> cells;
    bool is_marked = false;
};

using Rows = std::multimap<std::uint64_t, Row>;

void put(Rows& rows, std::size_t column, std::uint64_t offset, const std::string& cell, bool is_marked) {
    auto [row, end] = rows.equal_range(offset);
    while (row != end && !row->second.cells[column].empty())
        ++row;
    if (row == end)
        row = rows.emplace(offset, Row{offset});
    row->second.cells[column] = (is_marked ? "> " : "  ") + cell;
    row->second.is_marked |= is_marked;
}

void put_side(Rows& rows, std::size_t column, const LayoutSide& side) {
    std::vector<FieldSpan> fields = side.fields;
    std::ranges::stable_sort(fields, {}, &FieldSpan::offset);
    std::uint64_t covered = 0;
    const auto pad_to = [&](std::uint64_t offset) {
        if (offset > covered)
            put(rows, column, covered, fmt::format("{:>4}  (padding)", offset - covered), false);
    };
    for (const FieldSpan& field : fields) {
        pad_to(field.offset);
        put(rows, column, field.offset, fmt::format("{:>4}  {}: {}", field.size, field.path, field.type),
            !field.path.empty() && field.path == side.first_difference);
        covered = std::max(covered, field.offset + field.size);
    }
    pad_to(side.size);
}

std::string side_by_side(const LayoutSide& left, const LayoutSide& right) {
    Rows by_offset;
    put_side(by_offset, 0, left);
    put_side(by_offset, 1, right);
    std::vector<Row> rows;
    for (const auto& [offset, row] : by_offset)
        rows.push_back(row);
    // With no field marked, the sizes differ, and the end shows why.
    const std::size_t marked = std::ranges::find(rows, true, &Row::is_marked) - rows.begin();
    const std::size_t last = std::min(rows.size(), std::max(max_rows, marked + max_rows / 2));
    const std::size_t first = last - std::min(last, max_rows);

    const auto title = [](const LayoutSide& side) {
        return fmt::format("  size  {} {}", side.kind, join(side.on, ", "));
    };
    const auto total = [](const LayoutSide& side) {
        return fmt::format("  {:>4}  in all, aligned to {}", side.size, side.alignment);
    };
    std::vector<std::array<std::string, 3>> lines{{"offset", title(left), title(right)}};
    if (first > 0)
        lines.push_back({"..."});
    for (std::size_t i = first; i < last; ++i)
        lines.push_back({std::to_string(rows[i].offset), rows[i].cells[0], rows[i].cells[1]});
    if (last < rows.size())
        lines.push_back({"..."});
    lines.push_back({"", total(left), total(right)});

    std::size_t width = 0;
    for (const auto& line : lines)
        width = std::max(width, line[1].size());
    std::string text;
    for (const auto& [offset, ours, theirs] : lines) {
        std::string line = fmt::format("{:>10} |{:<{}} |{}", offset, ours, width, theirs);
        text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

} // namespace

std::string layout_table(const LayoutReport& report) {
    std::string text;
    for (std::size_t i = 1; i < report.sides.size(); ++i) {
        if (report.sides[i].differs)
            text += side_by_side(report.sides.front(), report.sides[i]);
    }
    return text;
}

} // namespace clport
