#include "output/sarif.hpp"

#include "model/json.hpp"
#include "output/excerpts.hpp"
#include "output/gaps.hpp"
#include "output/omissions.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr const char* schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr const char* source_root = "%SRCROOT%";

// GitHub refuses a log with more than 25,000 results, shows 100 locations of each, and takes 10 MB after gzip. The
// keys repeat and compress to nearly nothing, so only the values are counted against that.
constexpr std::size_t max_results = 25'000;
constexpr std::size_t max_related_locations = 99;
constexpr std::size_t max_value_bytes = 9'000'000;
constexpr std::size_t max_description_size = 1000;
constexpr std::size_t max_notifications = 100;

std::size_t value_bytes(const Json& json) {
    if (!json.is_structured())
        return json.is_string() ? json.get_ref<const std::string&>().size() : 2;
    std::size_t sum = 0;
    for (const Json& value : json)
        sum += value_bytes(value);
    return sum;
}

const char* level_of(Severity severity) {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

/// In a message "[a](b)" is a link, and a brace is doubled unless it belongs to a placeholder.
Json message(std::string text) {
    if (contains(text, "]("))
        text = replace_all(replace_all(replace_all(text, "\\", "\\\\"), "[", "\\["), "]", "\\]");
    return {{"text", replace_all(replace_all(std::move(text), "{", "{{"), "}", "}}")}};
}

class Writer {
public:
    explicit Writer(const Results& results) : results_(results), repository_(results) {}

    /// Whether there was room.
    bool add_result(const Entry& entry) {
        const Finding& finding = entry.finding;
        Json result{{"ruleId", finding.rule},
                    {"level", level_of(finding.severity)},
                    {"message", message(describe(entry))},
                    {"locations", Json::array({location(place_of(entry), finding.length)})},
                    {"partialFingerprints", {{"clportFingerprint/v1", fingerprint(entry)}}},
                    {"properties", {{"on", entry.on}}}};
        add_notes(result, finding);
        if (!finding.fix.empty())
            result["fixes"].push_back(fix(finding));
        bytes_ += value_bytes(result);
        if (found_.size() == max_results || bytes_ > max_value_bytes)
            return false;
        result["ruleIndex"] = rule_index(finding);
        found_.push_back(std::move(result));
        return true;
    }

    /// An error says that the run failed. Code scanning then keeps the alerts that the run does not repeat.
    void notify(Severity severity, const std::string& text) {
        notifications_.push_back({{"level", level_of(severity)}, {"message", message(abridged(text, 4000))}});
        has_failed_ |= severity == Severity::error;
    }

    Json run() const {
        Json driver{{"name", "clport"}, {"rules", rules_}};
        if (!results_.version.empty())
            driver["version"] = results_.version;
        const Json invocation{{"executionSuccessful", !has_failed_}, {"toolExecutionNotifications", notifications_}};
        return {{"tool", {{"driver", driver}}},
                {"columnKind", "utf16CodeUnits"},
                {"newlineSequences", Json::array({"\r\n", "\n", "\r"})},
                {"originalUriBaseIds", {{source_root, {{"description", message("The top of the checkout.")}}}}},
                {"invocations", Json::array({invocation})},
                {"results", found_}};
    }

private:
    Json artifact(const std::string& file) const {
        const fs::path path = repository_.path_of(file);
        if (path.is_absolute())
            return {{"uri", "file://" + percent_encoded(path.string())}};
        return {{"uri", percent_encoded(path.string())}, {"uriBaseId", source_root}};
    }

    Json region(const Place& place, int length) const {
        Json json{{"startLine", std::max(place.line, 1)}};
        if (place.line > 0 && place.column > 0) {
            const auto [start, end] = span_of(results_, place, length);
            json["startColumn"] = start + 1;
            json["endColumn"] = end + 1;
        }
        return json;
    }

    Json location(const Place& place, int length) const {
        return {{"physicalLocation",
                 {{"artifactLocation", artifact(place.file)}, {"region", region(place, std::max(length, 1))}}}};
    }

    void add_notes(Json& result, const Finding& finding) const {
        for (std::size_t index = 0; index < std::min(finding.notes.size(), max_related_locations); ++index) {
            const auto& [place, text] = finding.notes[index];
            Json related = place.file.empty() ? result["locations"][0] : location(place, 0);
            related["id"] = index + 1;
            related["message"] = message(abridged(text, max_description_size));
            result["relatedLocations"].push_back(std::move(related));
        }
    }

    Json fix(const Finding& finding) const {
        std::map<std::string, Json> by_file;
        for (const Edit& edit : finding.fix) {
            by_file[edit.place.file].push_back(
                {{"deletedRegion", region(edit.place, edit.length)}, {"insertedContent", {{"text", edit.text}}}});
        }
        const std::string& text = finding.hint.empty() ? finding.message : finding.hint;
        Json json{{"description", message(abridged(text, max_description_size))}};
        for (const auto& [file, replacements] : by_file)
            json["artifactChanges"].push_back({{"artifactLocation", artifact(file)}, {"replacements", replacements}});
        return json;
    }

    /// Numbered, since code scanning makes one alert of results with equal fingerprints.
    std::string fingerprint(const Entry& entry) {
        const Finding& finding = entry.finding;
        const std::string own = !finding.fingerprint.empty()
                                    ? finding.fingerprint
                                    : hash_of(join({finding.rule, place_of(entry).file, finding.message}, "\n"));
        return fmt::format("{}:{}", own, ++uses_[own]);
    }

    std::size_t rule_index(const Finding& finding) {
        const auto [known, is_new] = rule_indices_.try_emplace(finding.rule, rules_.size());
        if (!is_new)
            return known->second;
        const auto page = results_.rules.find(finding.rule);
        RuleText text = page != results_.rules.end() ? page->second : RuleText{.severity = finding.severity};
        // Code scanning refuses an empty text.
        if (text.summary.empty())
            text.summary = finding.rule;
        if (text.help.empty())
            text.help = "See `clport explain " + finding.rule + "`.";
        const Json summary = message(abridged(text.summary, max_description_size));
        rules_.push_back({{"id", finding.rule},
                          {"shortDescription", summary},
                          {"fullDescription", summary},
                          {"help", {{"text", text.help}, {"markdown", text.help}}},
                          {"defaultConfiguration", {{"level", level_of(text.severity)}}},
                          {"properties", {{"tags", Json::array({"opencl", "portability"})}}}});
        return known->second;
    }

    const Results& results_;
    Repository repository_;
    Json rules_ = Json::array();
    Json found_ = Json::array();
    Json notifications_ = Json::array();
    std::map<std::string, std::size_t> rule_indices_;
    std::map<std::string, int> uses_;
    std::size_t bytes_ = 0;
    bool has_failed_ = false;
};

void notify_of_gaps(Writer& writer, const Results& results, const std::vector<Entry>& entries) {
    std::size_t failures = 0;
    for (const Entry& entry : entries) {
        if (!entry.has_rule && ++failures <= max_notifications)
            writer.notify(Severity::error, fmt::format("{}: {}", entry.finding.place.file, describe(entry)));
    }
    if (failures > max_notifications)
        writer.notify(Severity::error, "Left out: " + counted(failures - max_notifications, "more failure") + ".");
    for (const std::string& gap : missing_shards(results))
        writer.notify(Severity::error, gap);
    for (const std::string& absence : results.absent_devices)
        writer.notify(Severity::warning, absence);
    if (const std::string undone = work_undone(results); !undone.empty())
        writer.notify(results.fail_on_skip ? Severity::error : Severity::warning, undone);
    if (!checked_anything(results))
        writer.notify(Severity::error, "nothing was checked");
}

} // namespace

std::string sarif_log(const Results& results, const std::vector<Entry>& entries) {
    Writer writer(results);
    std::size_t left_out = 0;
    for (const Entry& entry : entries) {
        if (entry.has_rule && is_open(entry) && (left_out > 0 || !writer.add_result(entry)))
            ++left_out;
    }
    if (left_out > 0)
        writer.notify(Severity::warning, "Left out to fit code scanning: " + counted(left_out, "finding") + ".");
    notify_of_gaps(writer, results, entries);
    return json_text({{"$schema", schema}, {"version", "2.1.0"}, {"runs", Json::array({writer.run()})}}) + "\n";
}

} // namespace clport
