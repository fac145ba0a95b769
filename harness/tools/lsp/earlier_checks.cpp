#include "tools/lsp/earlier_checks.hpp"

#include <iterator>

namespace clport::lsp {
namespace {

bool touches(const Finding& finding, const LineSpan& span) {
    return span.holds(finding.place) ||
           std::ranges::any_of(finding.notes, [&](const Note& note) { return span.holds(note.place); }) ||
           std::ranges::any_of(finding.fix, [&](const Edit& edit) { return span.holds(edit.place); });
}

} // namespace

void drop_findings(Check& check, const std::function<bool(const Finding&)>& is_dropped) {
    if (std::erase_if(check.findings, is_dropped) > 0 && is_failure(check.status))
        check.status = Status::pass;
}

void EarlierChecks::follow_edit(std::string_view before, std::string_view after) {
    const std::vector<std::string_view> old_lines = lines(before);
    const std::vector<std::string_view> new_lines = lines(after);
    const auto [old_start, new_start] = std::ranges::mismatch(old_lines, new_lines);
    const auto same_end = std::mismatch(old_lines.rbegin(), std::make_reverse_iterator(old_start), new_lines.rbegin(),
                                        std::make_reverse_iterator(new_start));
    const LineSpan replaced{edited_.file, static_cast<int>(old_start - old_lines.begin()) + 1,
                            static_cast<int>(old_lines.rend() - same_end.first)};
    const int growth = static_cast<int>(new_lines.size()) - static_cast<int>(old_lines.size());
    const auto move = [&](Place& place) {
        place.line += place.line > replaced.last && place.file == replaced.file ? growth : 0;
    };
    for (Check& check : checks_) {
        drop_findings(check, [&](const Finding& finding) { return touches(finding, replaced); });
        for (Finding& finding : check.findings)
            for_each_place(finding, move);
    }
    edited_.first = edited_.first == 0 ? replaced.first : std::min(edited_.first, replaced.first);
    edited_.last = std::max(std::max(edited_.last, replaced.last) + growth, replaced.first);
}

std::vector<Check> EarlierChecks::renewed(const Slice& slice, const std::vector<Check>& of_slice) const {
    const auto is_in_slice = [&](const Finding& finding) {
        // A stray bracket shows far from where it is.
        return finding.rule == "syntax-error" ||
               std::ranges::any_of(slice.spans, [&](const LineSpan& span) { return touches(finding, span); });
    };
    std::vector<Check> checks = checks_;
    for (Check& check : checks) {
        const auto found = std::ranges::find(of_slice, check.id, &Check::id);
        if (found == of_slice.end() || check.status == Status::skip)
            continue;
        std::vector<Finding> elsewhere = std::move(check.findings);
        std::erase_if(elsewhere, is_in_slice);
        check = *found;
        drop_findings(check, std::not_fn(is_in_slice));
        append(check.findings, elsewhere);
    }
    return checks;
}

} // namespace clport::lsp
