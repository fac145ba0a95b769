#include "tools/init/draft.hpp"

#include "engine/compile.hpp"
#include "engine/guess/attempt.hpp"
#include "engine/guess/discovery.hpp"
#include "engine/guess/lint_answers.hpp"
#include "engine/plan/fragments.hpp"
#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/source/folder_scan.hpp"
#include "formats/target/targets.hpp"

#include <tuple>

namespace clport {
namespace {

std::vector<Target> targets_for(const Program& program, std::vector<Target> targets) {
    std::erase_if(targets, [&](const Target& target) { return !skip_reason(program, target).empty(); });
    return targets;
}

Needs needs_of(Program program, bool has_host, const std::vector<Target>& defaults, Workbench& bench) {
    // A value is not worth stating if it did not help, or if there is no host whose habits it could follow.
    guess::Guess kept;
    guess::Guess untaken;
    const bool is_thin = program.lack || (!has_host && program.holes.empty());
    for (const Assumption& each : program.assumptions)
        (is_thin && each.kind == Assumed::macro && each.footing == Footing::guess ? untaken : kept).push_back(each);
    if (!untaken.empty())
        program = guess::with_guess({.variant = program.variant, .sources = program.sources}, kept);
    const LintAnswer widest = guess::lint_answer(program, guess::widest_target(), bench);
    Needs needs{.variant = program.variant, .assumptions = kept, .untaken = untaken};
    for (const Target& target : defaults) {
        if (!skip_reason(program, target).empty())
            continue;
        const LintAnswer answer = guess::lint_answer(program, target, bench);
        for (const std::string& requirement : answer.offered_requirements)
            add_once(program.requirements, requirement);
    }
    needs.requirements = program.requirements;
    std::ranges::sort(needs.requirements);
    if (targets_for(program, defaults).empty()) {
        for (const std::string& name : builtin_target_names()) {
            if (!targets_for(program, load_targets(name, {})).empty())
                needs.targets.push_back(name);
        }
    }
    needs.missing_macros = widest.missing_macros;
    needs.missing_headers = widest.missing_headers;
    return needs;
}

} // namespace

bool Needs::operator==(const Needs& other) const {
    const auto parts = [](const Needs& each) {
        return std::tie(each.variant, each.requirements, each.targets, each.missing_macros, each.missing_headers);
    };
    const auto is_same = [](const Assumption& one, const Assumption& another) {
        return std::tie(one.kind, one.name, one.value, one.footing) ==
               std::tie(another.kind, another.name, another.value, another.footing);
    };
    return parts(*this) == parts(other) && std::ranges::equal(assumptions, other.assumptions, is_same);
}

Draft draft_project(const fs::path& folder, Request& request) {
    Subjects subjects = find_loose_subjects(folder);
    guess::discover_programs(subjects, request);
    remove_fragments(subjects, request);

    Draft draft{.folder = folder};
    std::erase_if(subjects.all, [&](const Subject& subject) {
        const Program& program = subject.program;
        const bool needs_run = program.lack && (!program.string.empty() || !program.holes.empty());
        if (needs_run)
            add_once(draft.for_recording, embedded::pieces_of(program).back());
        return needs_run;
    });
    const bool has_host = std::ranges::any_of(subjects.nearby_files, [](const fs::path& file) {
        return embedded::is_host_only(file) || file.extension() == ".c" || embedded::is_build_file(file) ||
               embedded::holds_kernels(file);
    });
    std::vector<Needs> needs(subjects.all.size());
    const std::vector<Target> defaults = default_targets();
    request.in_parallel(needs.size(), [&](std::size_t index, Workbench& bench) {
        needs[index] = needs_of(subjects.all[index].program, has_host, defaults, bench);
    });
    for (std::size_t index = 0; index < needs.size(); ++index)
        draft.programs.emplace(embedded::pieces_of(subjects.all[index].program).back(), std::move(needs[index]));
    for (const fs::path& file : subjects.nearby_files) {
        if (is_kernel_file(file) && !draft.programs.contains(file))
            draft.left_out.push_back(file);
    }
    return draft;
}

} // namespace clport
