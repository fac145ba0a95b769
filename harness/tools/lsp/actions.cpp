#include "tools/lsp/actions.hpp"

#include "formats/embedded/host/host_file.hpp"
#include "model/json.hpp"
#include "model/rules.hpp"

#include <fmt/format.h>

namespace clport::lsp {
namespace {

constexpr std::string_view ignore_marker = "clport: ignore";

/// The columns of a host's line that lie in a string which the file spells byte for byte.
std::set<int> columns_in_strings(const Text& text, const Place& place) {
    const embedded::Language* language = embedded::host_language(place.file);
    std::set<int> columns;
    if (language == nullptr)
        return columns;
    std::string_view bytes = text.bytes();
    bytes.remove_prefix(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    const embedded::HostFile host = embedded::parse_host_file(bytes, *language);
    for (const embedded::HostString& string : host.strings) {
        for (const embedded::Origin& origin : string.text.origins) {
            if (origin.line == place.line && origin.is_verbatim)
                columns.insert(origin.column);
        }
    }
    return columns;
}

/// The comment that silences the finding; nothing where none can be put without changing what the host's code means.
std::optional<Edit> suppression_of(const Finding& finding, const Text& text) {
    const Place& place = finding.place;
    if (place.line < 1 || find_rule(finding.rule) == nullptr || stops_check(finding) || place.file.ends_with(".toml"))
        return std::nullopt;
    const std::string_view line = text.line(place.line);
    const auto insertion = [&](std::size_t offset, std::string comment) {
        return Edit{{place.file, place.line, static_cast<int>(offset) + 1}, 0, std::move(comment)};
    };
    // Only a line's last marker counts.
    if (const std::size_t marker = line.rfind(ignore_marker); marker != std::string_view::npos)
        return insertion(marker + ignore_marker.size(), fmt::format(" {},", finding.rule));

    const std::string words = fmt::format("{} {}", ignore_marker, finding.rule);
    const std::size_t end = line.find_last_not_of(" \t") + 1;
    const bool is_continued = line.substr(0, end).ends_with('\\');
    // A string may have no line ends, so a comment in it must end by itself.
    if (const std::set<int> columns = columns_in_strings(text, place); !columns.empty()) {
        if (!is_continued && columns.contains(static_cast<int>(end)) && columns.contains(static_cast<int>(end) + 1))
            return insertion(end, fmt::format(" /* {} */", words));
        if (columns.contains(place.column))
            return insertion(place.column - 1, fmt::format("/* {} */ ", words));
        return std::nullopt;
    }
    const embedded::Language* language = embedded::host_language(place.file);
    if (language != nullptr && !language->has_block_comments)
        return std::nullopt;
    return is_continued ? insertion(end - 1, fmt::format("/* {} */ ", words)) : insertion(end, " // " + words);
}

} // namespace

Json code_actions(const std::vector<Fault>& faults, const Document& document, const Json& range) {
    Json fixes = Json::array();
    Json suppressions = Json::array();
    for (const auto& [diagnostic, finding, fix] : faults) {
        const Json& line = diagnostic->at("range").at("start").at("line");
        if (line < range.at("start").at("line") || line > range.at("end").at("line"))
            continue;
        Json action{{"kind", "quickfix"}, {"diagnostics", Json::array({*diagnostic})}};
        if (const std::optional<Edit> comment = suppression_of(finding, *document.text)) {
            action["title"] = fmt::format("ignore {} here", finding.rule);
            action["edit"]["changes"][document.uri].push_back(
                {{"range", document.text->range(comment->place, 0)}, {"newText", comment->text}});
            if (std::ranges::none_of(suppressions, [&](const Json& known) {
                    return known["title"] == action["title"] &&
                           known["diagnostics"][0]["range"]["start"]["line"] == line;
                }))
                suppressions.push_back(action);
        }
        if (fix) {
            action["title"] = finding.hint.empty() ? "fix " + finding.rule : printable(finding.hint);
            action["edit"] = *fix;
            action["isPreferred"] = true;
            fixes.push_back(action);
        }
    }
    fixes.insert(fixes.end(), suppressions.begin(), suppressions.end());
    return fixes;
}

} // namespace clport::lsp
