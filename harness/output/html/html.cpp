// Decides what the page says, and hands that to reports/, which decides how it looks.

#include "output/html/html.hpp"

#include "ipc/python.hpp"
#include "model/json.hpp"
#include "output/excerpts.hpp"
#include "output/html/changes.hpp"
#include "platform/installation.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr double render_timeout_seconds = 600;
constexpr std::size_t max_log_size = 256 << 10;

/// For links, which so stay good while the finding or check does.
std::string link_key(std::string_view identity) {
    return hash_of(identity).substr(0, 12);
}

std::string link_key(const Finding& finding) {
    return link_key(fmt::format("{}\n{}\n{}", finding.rule, to_string(finding.place), finding.message));
}

Json marked_place(const Results& results, const Place& place, int length) {
    Json json = place;
    if (place.column > 0) {
        const auto [start, end] = span_of(results, place, length);
        json["start"] = start;
        json["end"] = end;
    }
    return json;
}

Json entry_json(const Results& results, const Entry& entry) {
    const Finding& finding = entry.finding;
    Json json = marked_place(results, place_of(entry), finding.length);
    json["key"] = link_key(finding);
    json["rule"] = finding.rule;
    json["standing"] = entry.standing;
    json["message"] = finding.message;
    json["hint"] = finding.hint;
    json["on"] = entry.on;
    for (const Note& note : finding.notes) {
        json["notes"].push_back(marked_place(results, note.place, 0));
        json["notes"].back()["message"] = note.message;
    }
    for (const Edit& edit : finding.fix) {
        json["fix"].push_back(marked_place(results, edit.place, edit.length));
        json["fix"].back()["text"] = edit.text;
    }
    return json;
}

/// Its findings are in the entries.
Json check_json(const Results& results, const Check& check) {
    Check bare = check;
    bare.findings.clear();
    Json json = bare;
    json["key"] = link_key(check.id);
    json["grade"] = grade_of(check);
    json["command"] = repeat_command(results, check);
    if (!check.log.empty())
        json["log"] = abridged(replace_all(check.log, "\r\n", "\n"), max_log_size);
    return json;
}

Json verdict_json(const Results& results, const std::vector<Entry>& entries) {
    const Verdict verdict = verdict_on(results, entries);
    Json json{{"tone", verdict.tone},
              {"sentence", verdict.sentence},
              {"remarks", verdict.remarks},
              {"causes", Json::array()}};
    for (int index = 0; index <= static_cast<int>(Grade::skip); ++index) {
        const auto grade = static_cast<Grade>(index);
        json["grades"].push_back({{"name", grade},
                                  {"phrase", phrase_for(grade)},
                                  {"count", verdict.counts.contains(grade) ? verdict.counts.at(grade) : 0}});
    }
    json["kernels"] = verdict.kernels;
    json["omissions"] = Json::array();
    for (const Omission& omission : verdict.omissions)
        json["omissions"].push_back({{"heading", heading_of(omission)},
                                     {"names", omission.names},
                                     {"reason", omission.reason},
                                     {"remedy", omission.remedy}});
    for (const Cause& cause : verdict.causes) {
        json["causes"].push_back({{"rule", cause.rule},
                                  {"has_rule", cause.example->has_rule},
                                  {"summary", cause.summary},
                                  {"example", cause.example - entries.data()},
                                  {"entries", cause.entries},
                                  {"failed_checks", cause.failed_checks},
                                  {"on", some_of(cause.on)}});
    }
    return json;
}

void add_changes(Json& page, const Results& results, const std::vector<Entry>& entries, const Against& against) {
    const std::vector<Entry> old_entries = entries_of(against.results);
    const Changes changes = changes_between(against.results, old_entries, results, entries);
    for (const Entry* entry : changes.added)
        page["entries"][static_cast<std::size_t>(entry - entries.data())]["new"] = true;
    for (const auto& [check, grade] : changes.earlier)
        page["checks"][static_cast<std::size_t>(check - results.checks.data())]["earlier"] = grade;
    const auto listed = [&](const std::vector<const Entry*>& gone) {
        Json list = Json::array();
        for (const Entry* entry : gone)
            list.push_back(entry_json(against.results, *entry));
        return list;
    };
    page["against"] = {
        {"name", against.name}, {"fixed", listed(changes.fixed)}, {"unchecked", listed(changes.unchecked)}};
}

Json page_json(const Results& results, const std::vector<Entry>& entries) {
    Json page{{"version", results.version}, {"verdict", verdict_json(results, entries)},
              {"targets", results.targets}, {"devices", results.devices},
              {"rules", results.rules},     {"sources", results.sources},
              {"checks", Json::array()},    {"entries", Json::array()}};
    page["driver_problems"] = results.driver_problems;
    for (const Check& check : results.checks)
        page["checks"].push_back(check_json(results, check));
    for (const Entry& entry : entries) {
        Json json = entry_json(results, entry);
        for (const Check* check : entry.checks)
            json["checks"].push_back(check - results.checks.data());
        page["entries"].push_back(std::move(json));
    }
    return page;
}

} // namespace

Command renderer() {
    return python_command(installed_data("reports/render.py"), "jinja2");
}

std::string html_page(const Results& results, const std::vector<Entry>& entries, const Against* against) {
    Json page = page_json(results, entries);
    if (against != nullptr)
        add_changes(page, results, entries, *against);
    const ScratchFolder scratch;
    const fs::path content = scratch.path() / "page.json";
    const fs::path rendered = scratch.path() / "page.html";
    write_atomically(content, json_text(page));
    Command command = renderer();
    append(command.arguments, {content.string(), rendered.string()});
    if (const Completed done = run_command(command, render_timeout_seconds); done.status != 0)
        throw InputError("the page could not be rendered:\n" + abridged(done.output, 4000));
    return read_bytes(rendered, fs::file_size(rendered));
}

} // namespace clport
