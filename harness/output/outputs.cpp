#include "output/outputs.hpp"

#include "model/json.hpp"
#include "output/github.hpp"
#include "output/html/html.hpp"
#include "output/junit.hpp"
#include "output/sarif.hpp"
#include "platform/installation.hpp"

namespace clport {

bool same_file(const fs::path& first, const fs::path& second) {
    std::error_code error;
    return !fs::is_other(first, error) &&
           fs::weakly_canonical(normal_path(first), error) == fs::weakly_canonical(normal_path(second), error) &&
           !error;
}

std::FILE* terminal_beside(const OutputFiles& files) {
    return contains(Strings{files.results, files.html, files.junit, files.sarif}, "/dev/stdout") ? stderr : stdout;
}

void check_outputs(const OutputFiles& files) {
    Strings earlier;
    for (const std::string& file : {files.results, files.html, files.junit, files.sarif}) {
        if (file.empty())
            continue;
        require_writable(file);
        if (std::ranges::any_of(earlier, [&](const std::string& other) { return same_file(file, other); }))
            throw InputError({file}, "two outputs name this file");
        earlier.push_back(file);
    }
    if (!files.html.empty())
        renderer();
}

void write_outputs(const Results& results, const std::vector<Entry>& entries, const OutputFiles& files,
                   const Against* against) {
    if (!files.results.empty())
        write_atomically(files.results, json_text(results) + "\n");
    if (!files.junit.empty())
        write_atomically(files.junit, junit_xml(results));
    if (!files.sarif.empty())
        write_atomically(files.sarif, sarif_log(results, entries));
    if (environment("GITHUB_ACTIONS") == "true") {
        print_annotations(results, entries, terminal_beside(files));
        if (const std::string summary = environment("GITHUB_STEP_SUMMARY"); !summary.empty())
            add_job_summary(summary, results, entries);
    }
    // Last, since it alone depends on another program.
    if (!files.html.empty())
        write_atomically(files.html, html_page(results, entries, against));
}

} // namespace clport
