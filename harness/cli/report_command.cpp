#include "cli/command.hpp"
#include "cli/output_guard.hpp"
#include "formats/rules/rule_texts.hpp"
#include "output/gaps.hpp"
#include "output/html/html.hpp"
#include "output/results/merge.hpp"
#include "output/results/results_file.hpp"
#include "output/terminal/terminal.hpp"

#include <fmt/format.h>

#include <memory>

namespace clport {
namespace {

struct ReportRequest {
    Strings files;
    Strings against;
    OutputFiles outputs;
};

bool holds_results(const std::string& file) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        return false;
    try {
        read_results(file);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

void check_request(const ReportRequest& request) {
    const auto& [results, html, junit, sarif] = request.outputs;
    if (request.files.empty())
        throw InputError("name the results files to report on; `clport check --results FILE` writes one");
    if (html.empty() && (!request.against.empty() || (results.empty() && junit.empty() && sarif.empty())))
        throw InputError("name the page to write, with -o FILE.html");
    for (const Strings* inputs : {&request.files, &request.against}) {
        for (const std::string& input : *inputs) {
            for (const std::string& output : {results, html, junit, sarif}) {
                if (!output.empty() && same_file(input, output))
                    throw InputError({input}, "an output would overwrite this results file");
            }
        }
    }
    // In "clport report -o *.json" the option takes a file that was meant as RESULTS.
    for (const std::string& output : {html, junit, sarif}) {
        if (holds_results(output))
            throw InputError({output}, "an output would overwrite this results file");
    }
    const OutputGuard guard({results, html, junit, sarif});
    check_outputs(request.outputs);
}

Results read_merged(const Strings& files) {
    std::vector<Results> parts;
    for (const std::string& file : files)
        parts.push_back(read_results(file));
    return merge(std::move(parts));
}

int report(const ReportRequest& request) {
    check_request(request);
    Results results = read_merged(request.files);
    add_rule_texts(results);
    const Against against{in_prose(request.against), read_merged(request.against)};
    write_outputs(results, entries_of(results), request.outputs, request.against.empty() ? nullptr : &against);
    if (!request.outputs.html.empty()) {
        fmt::print(terminal_beside(request.outputs), "Wrote {}: {} from {}.\n", one_line(request.outputs.html),
                   counted(results.checks.size(), "check"), counted(request.files.size(), "results file"));
    }
    const Strings gaps = missing_shards(results);
    for (const std::string& gap : gaps)
        fmt::print(stderr, "clport: error: {}\n", gap);
    return gaps.empty() ? exit_passed : exit_failed;
}

Action declare_report(Arguments& arguments) {
    const auto request = std::make_shared<ReportRequest>();
    arguments.positional("RESULTS", request->files, "Files that --results wrote, from any shards and machines");
    arguments.option("-o,--html", "FILE", request->outputs.html, "The page to write");
    arguments.option("--against", "FILE", request->against, "Older results: show what is new and what was fixed");
    arguments.option("--results", "FILE", request->outputs.results, "Write the merged results");
    arguments.option("--junit", "FILE", request->outputs.junit, "Write the merged results as JUnit XML");
    arguments.option("--sarif", "FILE", request->outputs.sarif, "Write the merged findings as SARIF");
    return [request] { return report(*request); };
}

const CommandRegistration registration("report", "Merge results files into one page",
                                       {"clport report shard-*.json -o report.html",
                                        "clport report new.json --against old.json -o report.html"},
                                       declare_report);

} // namespace
} // namespace clport
