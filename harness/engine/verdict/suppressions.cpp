#include "engine/verdict/suppressions.hpp"

#include "model/rules.hpp"
#include "platform/files/glob.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// A reason may follow the rules, after any punctuation.
Strings words_after_marker(std::string_view rest) {
    std::string list = replace_all(std::string(rest.substr(0, rest.find("*/"))), "\\\"", "\"");
    // In a host's string, an escape or a quote ends the comment, unless the quotes are around a word.
    const auto next_mark = [&](std::size_t from) { return std::min(list.find_first_of("\\\"'", from), list.size()); };
    std::size_t end = next_mark(0);
    while (end > 0 && end < list.size() && list[end] != '\\' && !is_identifier_character(list[end - 1]) &&
           is_identifier_character(list[end + 1]))
        end = next_mark(next_mark(end + 1) + 1);
    list.resize(end);
    std::ranges::replace_if(
        list,
        [](char c) {
            return contains(",;:.()[]\"'`", {&c, 1});
        },
        ' ');
    return words(list);
}

/// Only a word that looks like an id is taken for one, unless it comes first.
std::string rule_slipped_from(const std::string& word, bool is_first) {
    if (contains(rule_ids(), word) || (!is_first && word.find_first_of("-_") == std::string::npos))
        return "";
    return name_slipped_from(word, rule_ids());
}

/// Whether the line has a comment "clport: ignore RULE, RULE" that names the rule, or names none.
bool comment_ignores(std::string_view line, const std::string& rule) {
    constexpr std::string_view marker = "clport: ignore";
    if (!contains(line, marker))
        return false;
    const std::size_t at = line.rfind(marker);
    if (const std::string_view before = line.substr(0, at);
        !contains(before, "//") && !contains(before, "/*") && !trim(before).ends_with('#'))
        return false;
    const Strings named = words_after_marker(line.substr(at + marker.size()));
    return named.empty() || contains(named, rule);
}

bool is_only_a_comment(std::string_view line) {
    // It may be a line of a host's string.
    line.remove_prefix(std::min(line.find_first_not_of(" \t\"'+"), line.size()));
    line = trim(line);
    const std::size_t end = line.find("*/");
    // In a macro of several lines, a backslash follows.
    return line.starts_with("//") || line.starts_with("# clport:") ||
           (line.starts_with("/*") && (end == std::string_view::npos ||
                                       line.find_first_not_of(" \t\\n\"'+,", end + 2) == std::string_view::npos));
}

bool is_suppressed_by_comment(const Finding& finding, SourceLines& sources) {
    const auto ignores = [&](int line) {
        return sources.speaks_to_clport(finding.place.file, line) &&
               comment_ignores(sources.at(finding.place.file, line), finding.rule);
    };
    const int line = finding.place.line;
    return ignores(line) || (ignores(line - 1) && is_only_a_comment(sources.at(finding.place.file, line - 1)));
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

std::vector<Finding> misspelt_suppressions(const std::string& file, const std::vector<ToolComment>& comments) {
    std::vector<Finding> findings;
    for (const auto& [text, line, column] : comments) {
        const auto report = [&, place = Place{file, line, column}](const std::string& word, const std::string& meant) {
            findings.push_back({.rule = "misspelt-suppression",
                                .severity = Severity::warning,
                                .place = place,
                                .message = fmt::format("'{}' silences nothing; did you mean '{}'?", word, meant),
                                .length = static_cast<int>(text.size()) + 7});
        };
        const Strings named = words_after_marker(text);
        if (named.empty() || name_slipped_from(named.front(), {"ignore"}).empty())
            continue;
        if (!text.starts_with(" ignore"))
            report("clport:" + text.substr(0, text.find(named.front()) + named.front().size()), "clport: ignore");
        for (std::size_t index = 1; index < named.size(); ++index) {
            if (const std::string meant = rule_slipped_from(named[index], index == 1); !meant.empty())
                report(named[index], meant);
        }
    }
    return findings;
}

Strings notes_on_suppressions(const std::string& file, const std::vector<ToolComment>& comments) {
    Strings notes;
    for (const auto& [text, line, column] : comments) {
        const Strings named = words_after_marker(text);
        const auto is_rule = [](const std::string& word) { return contains(rule_ids(), word); };
        if (named.size() > 1 && named.front() == "ignore" && std::ranges::none_of(named, is_rule) &&
            rule_slipped_from(named[1], true).empty())
            notes.push_back(fmt::format("{}: this comment silences nothing: {}", to_string({file, line, column}),
                                        unknown_name("rule", named[1], rule_ids())));
    }
    return notes;
}

} // namespace clport
