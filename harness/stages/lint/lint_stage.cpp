#include "engine/coverage/ledger.hpp"
#include "engine/guess/doubts.hpp"
#include "engine/guess/lint_answers.hpp"
#include "engine/stage.hpp"
#include "engine/verdict/suppressions.hpp"
#include "formats/toml/toml_file.hpp"

#include <map>

namespace clport {
namespace {

/// A header, or a host's source, may be a part of thousands of programs.
struct CommentSlips {
    std::map<std::string, std::vector<Finding>> by_file;
};

/// What kept the answer from covering the whole program; nothing if it does.
Obstacle obstacle_in(const LintAnswer& answer) {
    const auto lack = std::ranges::find(answer.findings, "needs-configuration", &Finding::rule);
    if (lack != answer.findings.end() && !answer.missing_headers.empty())
        return {lack->message, "include = [\"FOLDER\"]"};
    if (lack != answer.findings.end())
        return {lack->message, answer.missing_macros.empty()
                                   ? "options = \"...\""
                                   : "options = \"-D" + join(answer.missing_macros, "=... -D") + "=...\""};
    if (!answer.unchecked.empty())
        return {answer.unchecked, ""};
    if (!answer.offered_requirements.empty())
        return {"it needs what no target has", "requires = " + toml_strings(answer.offered_requirements)};
    return {answer.parses ? "" : "its program has errors", ""};
}

void lint_stage(const Job& job, Workbench& bench, Check& check) {
    LintAnswer answer = guess::lint_answer(*job.program, *job.target, bench);
    Ledger& ledger = bench.request().shared<Ledger>();
    const bool is_trusted =
        answer.unchecked.empty() && std::ranges::count(answer.findings, "needs-configuration", &Finding::rule) == 0;
    ledger.add(
        answer.outline, Stage::lint, [&](const std::string&) { return is_trusted; }, obstacle_in(answer),
        footing_of(job.program->assumptions) != Footing::shown || job.program->lack);
    guess::weigh_findings(answer, *job.program, *job.target, bench);
    check.assumptions = job.program->assumptions;
    check.findings = std::move(answer.findings);
    if (is_trusted)
        check.gaps = std::move(answer.gaps);
    for (const auto& [file, skipped] : answer.outline.skipped_lines) {
        const auto [slips, is_new] = bench.kept<CommentSlips>().by_file.try_emplace(file);
        if (is_new)
            slips->second = misspelt_suppressions(file, ledger.written(file).comments);
        append(check.findings, slips->second);
    }
    if (!answer.unchecked.empty()) {
        check.status = Status::skip;
        check.reason = answer.unchecked;
    }
}

const StageRegistration lint_registration({
    .stage = Stage::lint,
    .summary = "Find what is invalid or unsafe on each target",
    .examples = {"clport lint kernels/", "clport lint -D N=64 --target apple-m1 blur.cl"},
    .checks_programs = true,
    .uses_targets = true,
    .check = lint_stage,
});

} // namespace
} // namespace clport
