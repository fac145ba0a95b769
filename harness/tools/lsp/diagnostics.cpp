#include "tools/lsp/diagnostics.hpp"

#include "formats/source/source_text.hpp"
#include "model/json.hpp"
#include "model/rules.hpp"
#include "output/entries.hpp"
#include "output/excerpts.hpp"
#include "platform/installation.hpp"

namespace clport::lsp {
namespace {

/// The protocol's DiagnosticSeverity, which has 1 for an error.
int level_of(Severity severity) {
    return static_cast<int>(severity) + 1;
}

/// A file that every target skips has no finding, and must not look clean for that.
void add_skips(std::vector<Check>& checks) {
    std::map<std::string, Check*> skipped;
    for (Check& check : checks) {
        if (check.stage != Stage::lint)
            continue;
        Check*& first = skipped.try_emplace(check.subject, &check).first->second;
        if (check.status != Status::skip)
            first = nullptr;
    }
    for (const auto& [file, check] : skipped) {
        if (check != nullptr)
            check->findings.push_back(
                {.severity = Severity::advice, .place = {file}, .message = "not checked: " + check->reason});
    }
}

/// Nor must an open file whose check came to a stop in another, or was not carried out for bad input there.
void add_stops(std::vector<Check>& checks, const Documents& documents) {
    for (Check& check : checks) {
        const auto stop = std::ranges::find_if(check.findings, [&](const Finding& finding) {
            return (stops_check(finding) || check.id.empty()) && !finding.place.file.empty() &&
                   finding.place.file != check.subject;
        });
        if (stop == check.findings.end() || check.stage != Stage::lint || !documents.contains(check.subject))
            continue;
        check.findings.push_back(
            {.severity = Severity::warning,
             .place = {check.subject},
             .message = "not fully checked, because of a fault in " + fs::path(stop->place.file).filename().string(),
             .notes = {{stop->place, stop->message}}});
    }
}

class Translator {
public:
    explicit Translator(Documents documents) : files_(std::move(documents)) {}

    Fault fault_of(const Entry& entry) {
        const Finding& finding = entry.finding;
        const Place place = place_of(entry);
        const bool has_rule = find_rule(finding.rule) != nullptr;
        Json diagnostic{{"range", file(place).text->visible_range(place, finding.length)},
                        {"severity", level_of(finding.severity)},
                        {"source", "clport"},
                        {"message", has_rule ? describe(entry) : abridged(finding.message, 2000)}};
        if (has_rule) {
            diagnostic["code"] = finding.rule;
            diagnostic["codeDescription"]["href"] =
                uri_of_path((installed_data("rules") / (finding.rule + ".md")).native());
        }
        for (const Note& note : finding.notes) {
            const Place& at = note.place.file.empty() ? place : note.place;
            diagnostic["relatedInformation"].push_back(
                {{"location", {{"uri", file(at).uri}, {"range", file(at).text->visible_range(at, 0)}}},
                 {"message", abridged(note.message, 2000)}});
        }
        Json fix;
        for (const Edit& edit : finding.fix) {
            const Document& edited = file(edit.place);
            fix["changes"][edited.uri].push_back(
                {{"range", edited.text->range(edit.place, edit.length)}, {"newText", edit.text}});
        }
        return {std::make_shared<const Json>(std::move(diagnostic)), finding,
                fix.is_null() ? nullptr : std::make_shared<const Json>(std::move(fix))};
    }

private:
    const Document& file(const Place& place) {
        Document& known = files_[place.file];
        if (!known.text)
            known = {uri_of_path(place.file), std::make_shared<const Text>(text_or_nothing(place.file))};
        return known;
    }

    Documents files_;
};

} // namespace

bool stops_check(const Finding& finding) {
    return finding.rule == "needs-configuration" || finding.rule == "syntax-error";
}

std::map<std::string, std::vector<Fault>> faults_of(std::vector<Check> checks, const Documents& documents) {
    add_skips(checks);
    add_stops(checks, documents);
    const Results results{.checks = std::move(checks)};
    Translator translator(documents);
    std::map<std::string, std::vector<Fault>> faults;
    for (const Entry& entry : entries_of(results)) {
        if (is_open(entry))
            faults[place_of(entry).file].push_back(translator.fault_of(entry));
    }
    return faults;
}

} // namespace clport::lsp
