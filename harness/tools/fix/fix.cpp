#include "tools/fix/fix.hpp"

#include "engine/checking.hpp"
#include "engine/compile.hpp"
#include "formats/embedded/written_code.hpp"
#include "formats/source/source_assembly.hpp"
#include "model/json.hpp"
#include "tools/fix/sharers.hpp"
#include "tools/fix/unseen_code.hpp"

#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

using PlaceKey = std::tuple<std::string, int, int>;
/// Each error as its file, its line and its rule, with the number of compilations that have it.
using Errors = std::map<std::tuple<std::string, int, std::string>, std::size_t>;

/// What the compilers say of all programs that share the text.
struct Survey {
    std::set<PlaceKey> imprecise;
    Errors errors;
    /// For each program with its variants: by file, what none of its compilations read.
    std::map<std::string, std::map<std::string, LineRanges>> skipped;
};

Target with_doubles(Target target) {
    if (target.extensions)
        add_once(*target.extensions, "cl_khr_fp64");
    return target;
}

/// Asks each program's own targets, and the same with doubles, whichever the user chose.
Survey survey_programs(Session& session, const Settings& settings, const std::set<std::string>& files,
                       RealNames& names) {
    Request request(session, settings);
    const Plan plan = make_plan(request);
    Survey survey;
    std::mutex mutex;
    const auto ask = [&](const Program& program, const Target& target, Workbench& bench) {
        if (!skip_reason(program, target).empty())
            return;
        const Compilation compilation = compile_for(program, target);
        LintAnswer answer = bench.analyze("lint", compilation);
        std::unique_lock lock(mutex);
        if (std::ranges::none_of(answer.outline.skipped_lines,
                                 [&](const auto& read) { return files.contains(names.of(read.first)); }))
            return;
        lock.unlock();
        if (has_feature(target, "cl_khr_fp64") != false)
            append(answer.unsafe_to_fix,
                   bench.analyze("precision_hazards", compilation).get<LintAnswer>().unsafe_to_fix);
        lock.lock();
        for (const Place& place : answer.unsafe_to_fix)
            survey.imprecise.emplace(names.of(place).file, place.line, place.column);
        for (const Finding& finding : answer.findings) {
            if (finding.severity == Severity::error && !answer.parses)
                ++survey.errors[{names.of(finding.place).file, finding.place.line, finding.rule}];
        }
        for (const auto& [file, lines] : answer.outline.skipped_lines) {
            const auto [known, is_new] = survey.skipped[program.sources.back()].try_emplace(names.of(file), lines);
            known->second = common_lines(known->second, lines);
        }
    };
    request.in_parallel(plan.jobs.size(), [&](std::size_t index, Workbench& bench) {
        const Job& job = plan.jobs[index];
        try {
            ask(*job.program, *job.target, bench);
            if (has_feature(*job.target, "cl_khr_fp64") == false)
                ask(*job.program, with_doubles(*job.target), bench);
        } catch (const WorkerFailure& failure) {
            throw InputError({job.program->sources.back()},
                             fmt::format("nothing was fixed, since this program shares the text and cannot be read: {}",
                                         failure.what()));
        }
    });
    return survey;
}

class Fixer {
public:
    Fixer(Session& session, Settings settings) : session_(session), settings_(std::move(settings)) {
        settings_.stages = {Stage::lint};
    }

    Fixes run() {
        // The files are pinned and linted again, so that every edit is for exactly the bytes that it is applied to.
        while (!lint_and_pin()) {
        }
        if (!candidates_.all.empty()) {
            const Sharers sharers = find_sharers(candidate_files(), subjects_, names_);
            settings_.paths = settings_.paths.empty() ? Strings{subjects_.root} : settings_.paths;
            // To name a file would end the guessing for it, and with that its variants.
            std::ranges::copy_if(sharers.paths, std::back_inserter(settings_.paths), [&](const std::string& path) {
                return std::ranges::none_of(subjects_.all, [&](const Subject& subject) {
                    return subject.may_be_guessed &&
                           (subject.program.sources.back() == path || contains(subject.program.preludes, path));
                });
            });
            const Survey before = survey_programs(session_, settings_, candidate_files(), names_);
            object_for_precision(before);
            object_for_hosts(sharers);
            object_for_unseen_code(before);
            while (!try_out(before)) {
            }
        }
        return outcome();
    }

private:
    std::set<std::string> candidate_files() const {
        std::set<std::string> files;
        for (const Candidate& candidate : candidates_.all) {
            for (const Edit& edit : candidate.edits)
                files.insert(edit.place.file);
        }
        return files;
    }

    void offer(const std::string& real_name, const std::string& text) {
        for (const std::string& name : names_.aliases_of(real_name))
            session_.set_unsaved(name, text);
    }

    /// Gives whether all files with a candidate were pinned already.
    bool lint_and_pin() {
        {
            Request request(session_, settings_);
            Plan plan = make_plan(request);
            const auto [results, mistakes] = check_plan(plan, request);
            if (!mistakes.empty())
                throw InputError(mistakes.front());
            const auto was_not_carried_out = [](const Check& check) {
                return is_failure(check.status) && check.status != Status::fail;
            };
            status_ = exit_status(results) == exit_skipped                       ? exit_skipped
                      : std::ranges::any_of(results.checks, was_not_carried_out) ? exit_failed
                                                                                 : exit_passed;
            candidates_ = candidates_in(results, names_);
            subjects_ = std::move(plan.subjects);
        }
        bool were_pinned = true;
        for (const std::string& file : candidate_files()) {
            if (!originals_.contains(file)) {
                offer(file, originals_[file] = read_bytes(file));
                were_pinned = false;
            }
        }
        return were_pinned;
    }

    void object(const std::function<std::string(const Candidate&)>& objection_to) {
        for (Candidate& candidate : candidates_.all) {
            if (candidate.objection.empty())
                candidate.objection = objection_to(candidate);
        }
    }

    void object_for_precision(const Survey& survey) {
        object([&](const Candidate& candidate) {
            const auto& [file, line, column] = candidate.place;
            return survey.imprecise.contains({file, line, column})
                       ? "where there are doubles, a result may depend on its being one"
                       : "";
        });
    }

    void object_for_hosts(const Sharers& sharers) {
        for (const auto& [file, user] : sharers.host_users) {
            const WrittenOutline outline = outline_of_text(originals_.at(file));
            object([&, &file = file, &user = user](const Candidate& candidate) {
                const WrittenBranch* branch = outline.branch_at(candidate.place.line);
                const bool is_shared =
                    candidate.place.file == file && (branch == nullptr || !branch->is_for_devices_only);
                return is_shared ? fmt::format("the host's build reads this too, through {}", relative_name(user)) : "";
            });
        }
    }

    void object_for_unseen_code(const Survey& survey) {
        const std::set<std::string> wanted = candidate_files();
        std::map<std::string, std::string> texts;
        for (const auto& [program, files] : survey.skipped) {
            if (std::ranges::none_of(files, [&](const auto& file) { return wanted.contains(file.first); }))
                continue;
            UnseenCode unseen;
            for (const auto& [file, skipped] : files) {
                const auto [text, is_new] = texts.try_emplace(file);
                if (is_new)
                    text->second = embedded::embedded_code(file).value_or(
                        unwrap_raw_strings(originals_.contains(file) ? originals_.at(file) : read_bytes(file)));
                unseen.add_file(file, text->second, skipped);
            }
            object([&](const Candidate& candidate) { return unseen.objection_to(candidate); });
        }
    }

    /// Compiles the fixed texts, and objects to the fixes that bring a new error: those on its line, or else all. Gives
    /// whether there was none.
    bool try_out(const Survey& before) {
        for (const auto& [file, text] : originals_)
            offer(file, edited(file, text, candidates_.all));
        const auto is_open = [](const Candidate& candidate) { return candidate.objection.empty(); };
        if (std::ranges::none_of(candidates_.all, is_open))
            return true;
        Errors added = survey_programs(session_, settings_, candidate_files(), names_).errors;
        std::erase_if(added, [&](const auto& error) {
            return before.errors.contains(error.first) && before.errors.at(error.first) >= error.second;
        });
        const auto open = std::ranges::count_if(candidates_.all, is_open);
        for (const bool wants_same_line : {true, false}) {
            for (const auto& [error, count] :
                 std::ranges::count_if(candidates_.all, is_open) == open ? added : Errors()) {
                object([&, &error = error](const Candidate& candidate) {
                    const auto& [file, line, rule] = error;
                    const bool is_blamed =
                        !wants_same_line || (candidate.place.file == file && candidate.place.line == line);
                    return is_blamed ? fmt::format("some variant or target would then have {} at {}:{}", rule,
                                                   relative_name(file), line)
                                     : "";
                });
            }
        }
        return added.empty();
    }

    Fixes outcome() {
        Fixes fixes{.left = candidates_.faults, .status = status_};
        for (const auto& [file, text] : originals_) {
            if (std::string after = edited(file, text, candidates_.all); after != text)
                fixes.files[file] = {text, std::move(after)};
        }
        for (const Candidate& candidate : candidates_.all) {
            if (!candidate.objection.empty()) {
                fixes.withheld.push_back({candidate.place, candidate.hint, candidate.objection});
                continue;
            }
            --fixes.left;
            for (const Edit& edit : candidate.edits)
                ++fixes.files[edit.place.file].fixes;
        }
        return fixes;
    }

    Session& session_;
    Settings settings_;
    RealNames names_;
    Subjects subjects_;
    Candidates candidates_;
    int status_ = exit_passed;
    /// By real name, the bytes of each file that has a candidate.
    std::map<std::string, std::string> originals_;
};

} // namespace

Fixes find_fixes(Session& session, Settings settings) {
    return Fixer(session, std::move(settings)).run();
}

bool write_fixed(const std::string& file, const FixedFile& fixed) {
    if (read_bytes(file) != fixed.before)
        return false;
    rewrite_file(file, fixed.after);
    return true;
}

} // namespace clport
