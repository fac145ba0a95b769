#include "backends/clang/findings.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace clport {
namespace {

auto key_of(const Finding& finding) {
    return std::tie(finding.place.file, finding.place.line, finding.place.column, finding.rule);
}

void drop_repeated(std::vector<Note>& notes) {
    std::set<std::tuple<std::string, int, int, std::string>> seen;
    std::erase_if(notes, [&](const Note& note) {
        return !seen.emplace(note.place.file, note.place.line, note.place.column, note.message).second;
    });
}

} // namespace

bool is_before(const Place& left, const Place& right) {
    return std::tie(left.file, left.line, left.column) < std::tie(right.file, right.line, right.column);
}

std::vector<Finding> merged(std::vector<Finding> findings) {
    std::stable_sort(findings.begin(), findings.end(),
                     [](const Finding& left, const Finding& right) { return key_of(left) < key_of(right); });
    std::vector<Finding> kept;
    for (Finding& finding : findings) {
        if (kept.empty() || key_of(kept.back()) != key_of(finding)) {
            kept.push_back(std::move(finding));
            continue;
        }
        Finding& first = kept.back();
        first.notes.insert(first.notes.end(), finding.notes.begin(), finding.notes.end());
        first.further.insert(first.further.end(), finding.further.begin(), finding.further.end());
        first.severity = std::min(first.severity, finding.severity);
        if (first.fix != finding.fix)
            first.fix.clear();
    }
    for (Finding& finding : kept) {
        drop_repeated(finding.notes);
        finding.further = merged(std::move(finding.further));
    }
    return kept;
}

} // namespace clport
