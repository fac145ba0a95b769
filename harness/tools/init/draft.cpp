#include "tools/init/draft.hpp"

#include "engine/compile.hpp"
#include "engine/plan/fragments.hpp"
#include "formats/source/folder_scan.hpp"
#include "formats/target/targets.hpp"
#include "model/json.hpp"

namespace clport {
namespace {

constexpr std::size_t most_preludes = 8;

struct Attempt {
    Program program;
    LintAnswer answer;
};

std::size_t steps_between(const fs::path& from, const fs::path& to) {
    const fs::path way = to.lexically_relative(from);
    return std::distance(way.begin(), way.end());
}

/// The folder nearest to `source` from which `header` can be included; empty if there is none.
std::string folder_with(const std::string& header, const fs::path& source, const std::vector<fs::path>& files) {
    Strings folders;
    for (const fs::path& file : files) {
        if (file.string().ends_with("/" + header))
            folders.push_back(file.string().substr(0, file.string().size() - header.size() - 1));
    }
    const auto distance = [&](const std::string& folder) { return steps_between(source, folder); };
    return folders.empty() ? "" : *std::ranges::min_element(folders, {}, distance);
}

Attempt with_headers(Program program, const std::vector<fs::path>& files, Workbench& bench) {
    for (;;) {
        LintAnswer answer = survey(program, bench);
        const std::size_t known = program.options.include.size();
        for (const std::string& header : answer.missing_headers) {
            if (const std::string folder = folder_with(header, program.sources.back(), files); !folder.empty())
                add_once(program.options.include, folder);
        }
        if (program.options.include.size() == known)
            return {std::move(program), std::move(answer)};
    }
}

/// The files without kernels in the folders above `source` and in its own, outermost first.
Strings likely_preludes(const fs::path& source, Strings candidates) {
    std::erase_if(candidates, [&](const fs::path& candidate) {
        return candidate == source || !source.string().starts_with(candidate.parent_path().string() + "/");
    });
    std::ranges::stable_sort(candidates, {}, [](const fs::path& file) { return file.parent_path().string().size(); });
    candidates.resize(std::min(candidates.size(), most_preludes));
    return candidates;
}

/// Takes the shortest run of likely preludes with which the program parses, and drops those that it can do without.
Attempt with_preludes(Attempt alone, const Strings& candidates, const std::vector<fs::path>& files, Workbench& bench) {
    if (alone.answer.parses)
        return alone;
    Attempt best = alone;
    for (const std::string& prelude : likely_preludes(alone.program.sources.back(), candidates)) {
        if (best.answer.parses)
            break;
        best.program.preludes.push_back(prelude);
        best = with_headers(best.program, files, bench);
    }
    if (!best.answer.parses)
        return alone;
    for (const std::string& prelude : Strings(best.program.preludes)) {
        Program without = best.program;
        std::erase(without.preludes, prelude);
        if (LintAnswer answer = survey(without, bench); answer.parses)
            best = {std::move(without), std::move(answer)};
    }
    return best;
}

std::vector<Target> targets_for(const Program& program, std::vector<Target> targets) {
    std::erase_if(targets, [&](const Target& target) { return !skip_reason(program, target).empty(); });
    return targets;
}

Needs needs_of(Attempt attempt, const std::vector<Target>& defaults, Workbench& bench) {
    Program& program = attempt.program;
    Needs needs{.preludes = program.preludes, .include = program.options.include};
    for (const Target& target : defaults) {
        if (!skip_reason(program, target).empty())
            continue;
        const LintAnswer answer = bench.analyze("lint", compile_for(program, target));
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
    needs.missing_macros = attempt.answer.missing_macros;
    needs.missing_headers = attempt.answer.missing_headers;
    return needs;
}

} // namespace

Draft draft_project(const fs::path& folder, Request& request) {
    const std::vector<fs::path> files = scan_folder(folder).files;
    const std::set<fs::path> included = included_kernel_files(files);
    std::vector<Attempt> attempts;
    for (const fs::path& file : files) {
        if (is_kernel_file(file))
            attempts.push_back({{.sources = {file}}, {}});
    }

    request.in_parallel(attempts.size(), [&](std::size_t index, Workbench& bench) {
        attempts[index] = with_headers(attempts[index].program, files, bench);
    });

    Draft draft{.folder = folder};
    Strings candidates;
    std::erase_if(attempts, [&](const Attempt& attempt) {
        const std::string& file = attempt.program.sources.back();
        const bool is_left_out = included.contains(file) && is_incomplete(attempt.answer);
        if (is_left_out)
            draft.left_out.push_back(file);
        else if (attempt.answer.kernels.empty() && (attempt.answer.parses || !mentions_kernel(file)))
            candidates.push_back(file);
        return is_left_out;
    });

    std::mutex mutex;
    const std::vector<Target> defaults = default_targets();
    request.in_parallel(attempts.size(), [&](std::size_t index, Workbench& bench) {
        Needs needs = needs_of(with_preludes(attempts[index], candidates, files, bench), defaults, bench);
        const std::lock_guard lock(mutex);
        draft.programs[attempts[index].program.sources.back()] = std::move(needs);
    });
    for (const auto& [file, needs] : draft.programs) {
        for (const std::string& prelude : needs.preludes)
            add_once(draft.left_out, prelude);
    }
    std::erase_if(draft.programs, [&](const auto& entry) { return contains(draft.left_out, entry.first); });
    return draft;
}

} // namespace clport
