#include "formats/baseline/baseline.hpp"

#include "model/json.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr int baseline_format = 1;

void add_fingerprints(const Json& holder, std::set<std::string>& fingerprints) {
    for (const Json& finding : holder.at("findings")) {
        fingerprints.insert(finding.at("fingerprint").get<std::string>());
        for (const Json& other : finding.value("further", Json::array()))
            fingerprints.insert((other.is_object() ? other.at("fingerprint") : other).get<std::string>());
    }
}

} // namespace

Baseline read_baseline(const fs::path& file) {
    if (std::error_code ignored; !fs::exists(file, ignored))
        throw InputError({file.string()}, "there is no such baseline; --write-baseline FILE makes one");
    try {
        const Json top = Json::parse(read_bytes(file, std::uintmax_t{1} << 30));
        if (const int format = top.at("format"); format > baseline_format)
            throw InputError({file.string()},
                             fmt::format("the file has format {}, which needs a later clport", format));
        std::set<std::string> fingerprints;
        if (!top.contains("checks"))
            add_fingerprints(top, fingerprints);
        for (const Json& check : top.value("checks", Json::array()))
            add_fingerprints(check, fingerprints);
        return {fingerprints, top.value("lists_further", top.contains("kernels"))};
    } catch (const Json::exception& error) {
        throw InputError({file.string()}, fmt::format("this is no baseline or results file: {}", error.what()));
    }
}

std::string baseline_text(const Results& results) {
    // No line numbers, so that the file changes only when the findings do.
    std::set<Json> findings;
    for (const Check& check : results.checks) {
        for (const Finding& finding : check.findings) {
            const std::string line = source_line(results, finding.place.file, finding.place.line).value_or("");
            Json entry{{"file", finding.place.file},
                       {"rule", finding.rule},
                       {"line_text", trim(line)},
                       {"fingerprint", finding.fingerprint}};
            for (const Finding& other : finding.further)
                entry["further"].push_back(other.fingerprint);
            findings.insert(std::move(entry));
        }
    }
    return json_text({{"format", baseline_format}, {"lists_further", true}, {"findings", findings}}, 1) + "\n";
}

} // namespace clport
