#include "engine/verdict/suppressions.hpp"

#include "platform/glob.hpp"

namespace clport {
namespace {

/// Whether the line has a comment "clport: ignore RULE, RULE" that names the rule, or names none.
bool comment_ignores(std::string_view line, const std::string& rule) {
    constexpr std::string_view marker = "clport: ignore";
    if (!contains(line, marker))
        return false;
    const std::size_t at = line.rfind(marker);
    if (const std::string_view before = line.substr(0, at); !contains(before, "//") && !contains(before, "/*"))
        return false;
    const std::string_view rest = line.substr(at + marker.size());
    std::string list(rest.substr(0, rest.find("*/")));
    // A reason may follow, after any punctuation.
    std::ranges::replace_if(
        list, [](char c) { return std::string_view(",;:.()[]").find(c) != std::string_view::npos; }, ' ');
    const Strings named = words(list);
    return named.empty() || contains(named, rule);
}

bool is_only_a_comment(std::string_view line) {
    line = trim(line);
    const std::size_t end = line.find("*/");
    // In a macro of several lines, a backslash follows.
    return line.starts_with("//") ||
           (line.starts_with("/*") &&
            (end == std::string_view::npos || line.find_first_not_of(" \t\\", end + 2) == std::string_view::npos));
}

bool is_suppressed_by_comment(const Finding& finding, SourceLines& sources) {
    const std::string_view above = sources.at(finding.place.file, finding.place.line - 1);
    return comment_ignores(sources.at(finding.place.file, finding.place.line), finding.rule) ||
           (is_only_a_comment(above) && comment_ignores(above, finding.rule));
}

bool is_suppressed_by_project(const Finding& finding, const Project* project) {
    return project != nullptr && std::ranges::any_of(project->suppressions, [&](const Suppression& suppression) {
               const auto covers = [&](const std::string& pattern) {
                   return glob_matches(pattern, suppression.base, finding.place.file);
               };
               return (suppression.rules.empty() || contains(suppression.rules, finding.rule)) &&
                      (suppression.paths.empty() || std::ranges::any_of(suppression.paths, covers));
           });
}

} // namespace

bool is_suppressed(const Finding& finding, const Project* project, SourceLines& sources) {
    return is_suppressed_by_project(finding, project) || is_suppressed_by_comment(finding, sources);
}

} // namespace clport
