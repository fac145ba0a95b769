// Decides what the page says, and hands that to reports/, which decides how it looks.

#include "output/html/html.hpp"

#include "ipc/python.hpp"
#include "model/json.hpp"
#include "output/excerpts.hpp"
#include "output/html/changes.hpp"
#include "output/html/left_out.hpp"
#include "output/run_folder.hpp"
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

/// Whether it is among the reasons why a check fails the run.
bool fails_run(const Results& results, const Entry& entry) {
    return is_open(entry) && std::ranges::any_of(entry.checks, [&](const Check* check) {
               return is_failure(check->status) && (entry.finding.severity <= results.fail_on ||
                                                    (check->status == Status::fail && !has_error(check->findings)));
           });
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
    json["fails"] = fails_run(results, entry);
    for (const Note& note : finding.notes) {
        json["notes"].push_back(marked_place(results, note.place, 0));
        json["notes"].back()["message"] = note.message;
    }
    for (const auto& [place, actor, act] : finding.race) {
        json["race"].push_back(marked_place(results, place, place == finding.place ? finding.length : 0));
        json["race"].back().update({{"actor", actor}, {"act", act}});
    }
    if (finding.hazard)
        json["hazard"] = *finding.hazard;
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
    const std::string& folder = check.command.empty() ? results.folder : check.folder;
    json["folder"] = folder;
    json["to_folder"] = command_to_folder(folder);
    if (!check.log.empty())
        json["log"] = abridged(replace_all(check.log, "\r\n", "\n"), max_log_size);
    return json;
}

/// What the first screen says of the whole run, or of one target or device.
Json verdict_json(const Results& results, const Verdict& verdict) {
    Json json{{"tone", verdict.tone},
              {"sentence", verdict.sentence},
              {"objections", verdict.objections},
              {"causes", Json::array()}};
    for (int index = 0; index <= static_cast<int>(Grade::skip); ++index) {
        const auto grade = static_cast<Grade>(index);
        json["grades"].push_back({{"name", grade},
                                  {"phrase", phrase_for(grade)},
                                  {"count", verdict.counts.contains(grade) ? verdict.counts.at(grade) : 0}});
    }
    for (const Cause& cause : verdict.causes) {
        json["causes"].push_back({{"rule", cause.rule},
                                  {"has_rule", cause.example->has_rule},
                                  {"summary", cause.summary},
                                  {"example", entry_json(results, *cause.example)},
                                  {"entries", cause.entries},
                                  {"failed_checks", cause.failed_checks},
                                  {"on", some_of(cause.on)}});
    }
    return json;
}

/// Gives each target and device a verdict of its own, and each entry the form that it has there, where that differs.
void add_column_views(Json& page, const Results& results, const std::vector<Entry>& entries) {
    std::map<std::string, std::size_t> indices;
    for (std::size_t index = 0; index < entries.size(); ++index)
        indices[page["entries"][index]["key"]] = index;
    std::map<std::string, std::vector<const Check*>> columns;
    for (const Check& check : results.checks)
        columns[check.on].push_back(&check);
    Results part{.fail_on = results.fail_on,
                 .merged_shards = results.merged_shards,
                 .devices = results.devices,
                 .kernels = results.kernels,
                 .unchecked = results.unchecked,
                 .rules = results.rules};
    page["verdicts"] = Json::object();
    for (const auto& [on, checks] : columns) {
        part.checks.clear();
        for (const Check* check : checks)
            part.checks.push_back(*check);
        const std::vector<Entry> own = entries_of(part);
        page["verdicts"][on] = verdict_json(results, verdict_on(part, own));
        for (const Entry& entry : own) {
            const std::size_t index = indices.at(link_key(entry.finding));
            const Entry& whole = entries[index];
            Json& json = page["entries"][index];
            if (entry.standing != whole.standing || entry.finding.notes.size() != whole.finding.notes.size() ||
                entry.finding.hint != whole.finding.hint || json["fails"] != fails_run(results, entry))
                json["columns"][on] = entry_json(results, entry);
        }
    }
}

void add_changes(Json& page, const Results& results, const std::vector<Entry>& entries, const Against& against) {
    const std::vector<Entry> old_entries = entries_of(against.results);
    const Changes changes = changes_between(against.results, old_entries, results, entries);
    for (const Entry* entry : changes.added)
        page["entries"][static_cast<std::size_t>(entry - entries.data())]["new"] = true;
    for (const auto& [entry, ways] : changes.worse)
        page["entries"][static_cast<std::size_t>(entry - entries.data())]["worse"] = ways;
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
    const Verdict verdict = verdict_on(results, entries);
    Json page{{"version", results.version}, {"verdict", verdict_json(results, verdict)},
              {"targets", results.targets}, {"devices", results.devices},
              {"rules", results.rules},     {"sources", results.sources},
              {"checks", Json::array()},    {"entries", Json::array()}};
    page["driver_problems"] = results.driver_problems;
    page["kernels"] = results.kernels;
    page["left_out"] = left_out_json(results, verdict);
    for (const Check& check : results.checks)
        page["checks"].push_back(check_json(results, check));
    for (const Entry& entry : entries) {
        Json json = entry_json(results, entry);
        for (const Check* check : entry.checks)
            json["checks"].push_back(check - results.checks.data());
        page["entries"].push_back(std::move(json));
    }
    add_column_views(page, results, entries);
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
