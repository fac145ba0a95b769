#include "tools/fix/fix.hpp"

#include "engine/checking.hpp"
#include "engine/compile.hpp"
#include "formats/target/targets.hpp"
#include "model/json.hpp"

#include <tuple>

namespace clport {
namespace {

using PlaceKey = std::tuple<std::string, int, int>;

/// One file may be reached by several links.
PlaceKey key_of(const Place& place, const fs::path& root) {
    return {fs::weakly_canonical(normal_path(place.file, root)), place.line, place.column};
}

/// The literals that meet a declared double. A target with doubles is always asked, whichever the user chose.
std::set<PlaceKey> unsafe_places(const Plan& plan, Request& request) {
    const Target with_doubles = load_targets("cl3.0-max", {}).front();
    std::set<PlaceKey> places;
    std::mutex mutex;
    request.in_parallel(plan.subjects.all.size(), [&](std::size_t index, Workbench& bench) {
        const auto jobs = std::ranges::equal_range(plan.jobs, index, {}, &PlannedJob::subject);
        if (jobs.empty())
            return;
        std::vector<Target> targets = *jobs.front().program_targets;
        if (std::ranges::count(targets, with_doubles.name, &Target::name) == 0)
            targets.push_back(with_doubles);
        for (const Target& target : targets) {
            if (!skip_reason(*jobs.front().program, target).empty())
                continue;
            const LintAnswer answer = bench.analyze("lint", compile_for(*jobs.front().program, target));
            const std::lock_guard lock(mutex);
            for (const Place& place : answer.unsafe_to_fix)
                places.insert(key_of(place, plan.subjects.root));
        }
    });
    return places;
}

/// By rule and place, the fix on which all findings there agree; empty where they do not.
std::map<std::pair<PlaceKey, std::string>, std::vector<Edit>> agreed_fixes(const Results& results,
                                                                           const fs::path& root) {
    std::map<std::pair<PlaceKey, std::string>, std::vector<Edit>> fixes;
    for (const Check& check : results.checks) {
        for (Finding finding : check.findings) {
            for (Edit& edit : finding.fix)
                edit.place.file = std::get<0>(key_of(edit.place, root));
            // A known-bad program is meant to stay as it is.
            if (check.status == Status::xfail)
                finding.fix.clear();
            const auto [fix, is_new] = fixes.try_emplace({key_of(finding.place, root), finding.rule}, finding.fix);
            if (fix->second != finding.fix)
                fix->second.clear();
        }
    }
    return fixes;
}

/// Edits come from the last to the first, so that none moves another. One that overlaps another waits for the next run.
FixedFile edited(const std::string& file, const std::map<PlaceKey, Edit, std::greater<>>& edits) {
    FixedFile fixed{read_bytes(file), "", 0};
    fixed.after = fixed.before;
    const std::size_t mark = fixed.before.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    const std::vector<std::string_view> all = lines(std::string_view(fixed.before).substr(mark));
    std::size_t untouched = fixed.before.size();
    for (const auto& [key, edit] : edits) {
        const std::string_view line = all.at(edit.place.line - 1);
        const std::size_t offset = line.data() - fixed.before.data() + edit.place.column - 1;
        if (offset + edit.length > untouched)
            continue;
        fixed.after.replace(offset, edit.length, edit.text);
        untouched = offset;
        ++fixed.fixes;
    }
    return fixed;
}

} // namespace

Fixes find_fixes(Session& session, Settings settings) {
    settings.stages = {Stage::lint};
    Request request(session, std::move(settings));
    const Plan plan = make_plan(request);
    const auto [results, mistakes] = check_plan(plan, request);
    if (!mistakes.empty())
        throw InputError(mistakes.front());

    Fixes fixes;
    const std::set<PlaceKey> unsafe = unsafe_places(plan, request);
    std::map<std::string, std::map<PlaceKey, Edit, std::greater<>>> edits;
    for (const auto& [where, fix] : agreed_fixes(results, plan.subjects.root)) {
        if (fix.empty() || unsafe.contains(where.first)) {
            ++fixes.left;
            continue;
        }
        for (const Edit& edit : fix)
            edits[edit.place.file].try_emplace(key_of(edit.place, {}), edit);
    }
    for (const auto& [file, own] : edits)
        fixes.files[file] = edited(file, own);
    const auto was_not_carried_out = [](const Check& check) {
        return is_failure(check.status) && check.status != Status::fail;
    };
    if (exit_status(results) == exit_skipped)
        fixes.status = exit_skipped;
    else if (std::ranges::any_of(results.checks, was_not_carried_out))
        fixes.status = exit_failed;
    return fixes;
}

} // namespace clport
