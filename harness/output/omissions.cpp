#include "output/omissions.hpp"

#include "output/gaps.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

namespace clport {
namespace {

class OmissionGrouper {
public:
    void add(Omission::Kind kind, const std::string& name, const std::string& reason, const std::string& remedy = "",
             const Strings& on = {}) {
        const auto [group, is_new] = groups_.try_emplace({kind, reason, remedy, on}, all_.size());
        if (is_new)
            all_.push_back({kind, {}, on, reason, remedy});
        all_[group->second].names.push_back(name);
    }

    std::vector<Omission> take() {
        std::ranges::stable_sort(
            all_, {}, [](const Omission& omission) { return std::pair(omission.kind, -std::ssize(omission.names)); });
        return std::move(all_);
    }

private:
    std::map<std::tuple<Omission::Kind, std::string, std::string, Strings>, std::size_t> groups_;
    std::vector<Omission> all_;
};

/// Layout has words of its own for what it left out, and skips where there is nothing to compare.
bool is_counted_skip(const Check& check) {
    return check.status == Status::skip && check.stage != Stage::layout;
}

/// A reason that starts with the name of its target reads alike on all without it.
std::string common_reason(const Check& check) {
    return check.reason.starts_with(check.on + " ") ? "the target" + check.reason.substr(check.on.size())
                                                    : check.reason;
}

void add_checks(const Results& results, OmissionGrouper& grouper) {
    // By kind, program or case, and reason: the targets and devices.
    std::map<std::tuple<Omission::Kind, std::string, std::string>, Strings> places;
    std::set<std::pair<Stage, std::string_view>> checked;
    for (const Check& check : results.checks) {
        if (check.status != Status::skip)
            checked.emplace(check.stage, check.group);
    }
    for (const Check& check : results.checks) {
        // What a stage skipped everywhere is told apart, as "never built" and its like.
        if (is_counted_skip(check) && checked.contains({check.stage, check.group}))
            add_once(places[{Omission::Kind::check, check.group, common_reason(check)}], check.on);
        // The errors of a failed check say enough.
        for (const std::string& gap : check.status == Status::pass ? check.gaps : Strings())
            add_once(places[{Omission::Kind::part, check.group, gap}], check.on);
    }
    for (const auto& [key, on] : places)
        grouper.add(std::get<0>(key), std::get<1>(key), std::get<2>(key), "", on);
}

std::size_t unchecked_kernels(const Results& results) {
    return std::ranges::count_if(results.kernels, [](const KernelCoverage& kernel) { return kernel.stages.empty(); });
}

/// Another stage has checked it.
bool is_only_unentered(const KernelCoverage& kernel) {
    return !kernel.stages.empty() && kernel.made_up && !contains(kernel.stages, Stage::simulate);
}

std::string simulated_counts(const Results& results) {
    std::size_t with_cases = 0;
    std::size_t made_up = 0;
    std::int64_t lines = 0;
    std::int64_t lines_run = 0;
    for (const KernelCoverage& kernel : results.kernels) {
        if (!contains(kernel.stages, Stage::simulate))
            continue;
        ++(kernel.made_up ? made_up : with_cases);
        lines += kernel.made_up ? kernel.made_up->lines : 0;
        lines_run += kernel.made_up ? kernel.made_up->lines_run : 0;
    }
    if (made_up == 0)
        return fmt::format("{} simulated", with_cases);
    return fmt::format("{} simulated with a case, {} with made-up launches ({}% of their lines)", with_cases, made_up,
                       100 * lines_run / std::max<std::int64_t>(lines, 1));
}

} // namespace

std::vector<Omission> omissions_of(const Results& results) {
    OmissionGrouper grouper;
    for (const KernelCoverage& kernel : results.kernels) {
        const auto name = [&] { return fmt::format("{} ({}:{})", kernel.name, kernel.file, kernel.line); };
        if (kernel.stages.empty())
            grouper.add(Omission::Kind::kernel, name(), kernel.reason, kernel.remedy);
        else if (is_only_unentered(kernel))
            grouper.add(Omission::Kind::unentered, name(), kernel.made_up->reason, kernel.made_up->remedy);
    }
    for (const UncheckedCode& code : results.unchecked)
        grouper.add(Omission::Kind::code, fmt::format("{}:{}-{}", code.file, code.line, code.end_line), code.reason,
                    code.remedy);
    for (const auto& [group, reason] : cases_run_nowhere(results))
        grouper.add(Omission::Kind::case_run, group, reason);
    add_checks(results, grouper);
    return grouper.take();
}

std::string heading_of(const Omission& omission) {
    static constexpr std::array headings{"not checked", "never entered", "not compiled",
                                         "never run",   "skipped",       "partly checked"};
    return headings.at(static_cast<std::size_t>(omission.kind)) +
           (omission.on.empty() ? "" : " on " + some_of(omission.on));
}

std::string kernel_counts(const Results& results) {
    if (results.kernels.empty())
        return "";
    std::string text = fmt::format("{} found", results.kernels.size());
    for (const auto& [stage, done] : {std::pair(Stage::lint, "linted"), {Stage::build, "built"}, {Stage::run, "run"}})
        text += fmt::format(", {} {}",
                            std::ranges::count_if(results.kernels,
                                                  [&, stage = stage](const KernelCoverage& kernel) {
                                                      return contains(kernel.stages, stage);
                                                  }),
                            done);
    if (std::ranges::count(results.checks, Stage::simulate, &Check::stage) > 0)
        text += ", " + simulated_counts(results);
    if (const auto guessed = std::ranges::count_if(results.kernels, &KernelCoverage::guessed); guessed > 0)
        text += fmt::format("; {} only on a guess", guessed);
    const std::size_t left = unchecked_kernels(results);
    return left == 0 ? text : fmt::format("{}; {} not checked", text, left);
}

std::string omissions_in_brief(const Results& results, const std::vector<Omission>& omissions) {
    const std::map<std::string, std::string> nowhere = cases_run_nowhere(results);
    std::set<std::string_view> partly;
    for (const Omission& omission : omissions) {
        if (omission.kind == Omission::Kind::part)
            partly.insert(omission.names.begin(), omission.names.end());
    }
    const auto is_lone_skip = [&](const Check& check) {
        const auto is_unchecked = [](const LayoutReport& report) { return !report.reason.empty(); };
        return (is_counted_skip(check) && !nowhere.contains(check.group)) ||
               (!is_failure(check.status) && std::ranges::any_of(check.layouts, is_unchecked));
    };
    Strings parts;
    const auto add = [&](std::size_t count, const std::string& text) {
        if (count > 0)
            parts.push_back(text);
    };
    const std::size_t kernels = unchecked_kernels(results);
    const std::size_t unentered = std::ranges::count_if(results.kernels, is_only_unentered);
    const std::size_t branches = results.unchecked.size();
    const std::size_t structs = unpaired_structs(results).size();
    const std::size_t skips = std::ranges::count_if(results.checks, is_lone_skip);
    add(kernels, counted(kernels, "kernel"));
    add(unentered, "the launch of " + counted(unentered, "kernel"));
    add(branches, fmt::format("{} {}", branches, branches == 1 ? "branch" : "branches"));
    add(nowhere.size(), counted(nowhere.size(), "case"));
    add(structs, counted(structs, "struct"));
    add(skips, counted(skips, "check"));
    add(partly.size(), "parts of " + counted(partly.size(), "program"));
    return in_prose(parts);
}

std::string work_undone(const Results& results) {
    if (!leaves_work_undone(results))
        return "";
    Strings clauses;
    if (const std::string left_out = omissions_in_brief(results, omissions_of(results)); !left_out.empty())
        clauses.push_back("the run left out " + left_out);
    if (std::ranges::any_of(results.kernels, &KernelCoverage::guessed))
        clauses.emplace_back("kernels were checked only on a guess");
    return join(clauses, ", and ");
}

} // namespace clport
