// check, and one command for each stage, which is check with that stage alone.

#include "cli/output_guard.hpp"
#include "cli/settings_arguments.hpp"
#include "engine/checking.hpp"
#include "engine/stage.hpp"
#include "formats/baseline/baseline.hpp"
#include "output/layout_asserts.hpp"
#include "output/run_folder.hpp"
#include "output/terminal/terminal.hpp"
#include "output/terminal/times.hpp"
#include "protocol/device_script.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

struct CheckRequest {
    std::string command;
    Settings settings;
    OutputFiles outputs;
    std::string new_baseline;
    /// Empty for stdout.
    std::string asserts_file;
    bool shows_all = false;
};

void require_outputs_writable(const CheckRequest& request) {
    check_outputs(request.outputs);
    if (!request.settings.save_outputs.empty())
        require_writable(fs::path(request.settings.save_outputs) / "output.npy");
    if (!request.settings.write_cases.empty())
        require_writable(fs::path(request.settings.write_cases) / "launch.case.toml");
    if (!request.new_baseline.empty())
        require_writable(request.new_baseline);
    if (!request.asserts_file.empty())
        require_asserts_writable(request.asserts_file);
}

/// Where findings and the summary go: out of the way of an output that takes stdout.
std::FILE* terminal_for(const CheckRequest& request) {
    const bool prints_asserts = request.settings.emit_asserts && request.asserts_file.empty();
    return prints_asserts || request.new_baseline == "/dev/stdout" ? stderr : terminal_beside(request.outputs);
}

/// An old baseline may well be brought up to date in place.
Strings guarded_outputs(const CheckRequest& request) {
    const auto& [results, html, junit, sarif] = request.outputs;
    const bool is_renewed =
        !request.settings.baseline.empty() && same_file(request.settings.baseline, request.new_baseline);
    return {results, html, junit, sarif, is_renewed ? "" : request.new_baseline};
}

/// Gives the line that says what was done. A run that checked nothing says nothing about the faults that a baseline
/// accepts.
std::string write_baseline(const Results& results, const std::string& file) {
    const auto has_verdict = [](const Check& check) {
        return !check.findings.empty() || check.status == Status::pass || check.status == Status::fail ||
               check.status == Status::xfail;
    };
    if (std::error_code ignored;
        std::ranges::none_of(results.checks, has_verdict) && fs::is_regular_file(file, ignored))
        return fmt::format("Baseline: {} is left as it was, since nothing was checked\n", one_line(file));
    write_atomically(file, baseline_text(results));
    return fmt::format("Baseline: {}\n", one_line(file));
}

/// Gives the lines that name them.
std::string write_requested_files(const Results& results, const std::vector<Entry>& entries,
                                  const CheckRequest& request) {
    write_outputs(results, entries, request.outputs);
    std::string text = request.outputs.html.empty() ? "" : fmt::format("Report: {}\n", one_line(request.outputs.html));
    if (!request.new_baseline.empty())
        text += write_baseline(results, request.new_baseline);
    if (!request.asserts_file.empty())
        write_atomically(request.asserts_file, layout_asserts(results));
    return text;
}

Outcome check_with_progress(const CheckRequest& request) {
    const OutputGuard guard(guarded_outputs(request));
    Session session;
    Request checking(session, request.settings);
    const ProgressLine progress;
    checking.on_discovery = std::bind_front(&ProgressLine::show_name, &progress);
    const Plan plan = make_plan(checking);
    guard.require_unread();
    Outcome outcome = check_plan(plan, checking, std::bind_front(&ProgressLine::show, &progress));
    guard.require_unread();
    return outcome;
}

int run_check(const CheckRequest& request) {
    require_outputs_writable(request);
    std::FILE* const out = terminal_for(request);

    auto [results, mistakes] = check_with_progress(request);
    results.version = version();
    results.command = command_for(request.command, request.settings);
    results.folder = current_run_folder();
    const std::vector<Entry> entries = entries_of(results);
    // The files come first, since a reader such as `head` ends the program by closing its pipe.
    std::string written;
    try {
        written = write_requested_files(results, entries, request);
    } catch (const InputError& error) {
        mistakes.push_back(error);
    }
    if (request.settings.repeats > 0 || !request.settings.transfers.empty())
        print_times(results, out);
    const Detail detail = request.shows_all ? Detail::all : Detail::folded;
    print_findings(results, entries, detail, out);
    print_summary(results, entries, detail, out);
    fmt::print(out, "{}", written);
    if (request.settings.emit_asserts && request.asserts_file.empty())
        fmt::print("{}", layout_asserts(results));
    std::fflush(stdout);
    std::ranges::for_each(mistakes, print_error);
    return mistakes.empty() ? exit_status(results) : exit_bad_input;
}

void declare_verdict_arguments(Arguments& arguments, CheckRequest& request) {
    Settings& settings = request.settings;
    arguments.option("--baseline", "FILE", settings.baseline,
                     "Findings that this baseline or results file holds fail nothing");
    arguments.option("--write-baseline", "FILE", request.new_baseline,
                     "Write a baseline that holds this run's findings");
    arguments.each("--fail-on", "error|warning", "The least severity that fails a check; by default error",
                   [&settings](const std::string& text) {
                       if (text != "error" && text != "warning")
                           throw InputError(unknown_name("--fail-on value", text, {"error", "warning"}));
                       settings.fail_on = text == "error" ? Severity::error : Severity::warning;
                   });
    arguments.flag("--fail-on-skip", settings.fail_on_skip,
                   "Fail if a kernel is checked by no stage, or a case runs nowhere");
    arguments.flag("--show-all", request.shows_all, "Fold neither alike findings nor what was left out");
    arguments.flag("--advice", settings.advice, "Also show advice, which fails nothing");
}

void declare_run_arguments(Arguments& arguments, Settings& settings) {
    arguments.option("--repeat", "N", settings.repeats, "Warm each case up, then time it N times");
    arguments.each("--transfer", "WAY", fmt::format("How the cases move data: {} or all", join(transfer_names(), ", ")),
                   [&settings](const std::string& way) { add_transfer(way, {}, settings.transfers); });
    arguments.option("--save-outputs", "DIR", settings.save_outputs, "Save the cases' outputs as .npy files");
}

void declare_output_arguments(Arguments& arguments, OutputFiles& outputs) {
    arguments.option("--results", "FILE", outputs.results, "Write the results, as JSON");
    arguments.option("--html", "FILE", outputs.html, "Write the report");
    arguments.option("--junit", "FILE", outputs.junit, "Write JUnit XML");
    arguments.option("--sarif", "FILE", outputs.sarif, "Write SARIF 2.1.0");
}

void declare_asserts_argument(Arguments& arguments, CheckRequest& request) {
    const auto take = [&request](const std::string& value) {
        request.settings.emit_asserts = true;
        // In "--emit-asserts blur.cl" the option has no value.
        if (fs::is_directory(value) || is_among(fs::path(value).extension().string(), ".cl .ocl .opencl .toml"))
            request.settings.paths.push_back(value);
        else if (value != "-")
            request.asserts_file = value;
    };
    arguments.optional_value("--emit-asserts", "FILE",
                             "Write static_asserts for the host's own build; without FILE, print them", take);
}

void add_checking_command(const std::string& name, const std::vector<Stage>& stages, const std::string& summary,
                          const Strings& examples) {
    add_command(name, summary, examples, [=](Arguments& arguments) -> Action {
        const auto request = std::make_shared<CheckRequest>(CheckRequest{name, {.stages = stages}});
        declare_plan_arguments(arguments, request->settings);
        declare_verdict_arguments(arguments, *request);
        if (contains(stages, Stage::run))
            declare_run_arguments(arguments, request->settings);
        declare_output_arguments(arguments, request->outputs);
        if (contains(stages, Stage::simulate))
            arguments.option("--write-cases", "DIR", request->settings.write_cases,
                             "Write each made-up launch that shows a finding as a case");
        if (name == "simulate")
            arguments.flag("--advisory", request->settings.is_advisory,
                           "Show the findings and fail nothing, as check does unasked");
        if (name == "layout")
            declare_asserts_argument(arguments, *request);
        return [request] { return run_check(*request); };
    });
}

void add_checking_commands() {
    add_checking_command("check", all_stages(), "Run all five stages: lint, layout, build, run and simulate",
                         {"clport check", "clport check kernels/ --device pocl --html report.html"});
    for (const StageDefinition* stage : stage_definitions())
        add_checking_command(name_of(stage->stage), {stage->stage}, stage->summary, stage->examples);
}

const CommandRegistration checking_commands(add_checking_commands);

} // namespace
} // namespace clport
