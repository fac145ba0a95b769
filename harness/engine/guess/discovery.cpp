#include "engine/guess/discovery.hpp"

#include "engine/guess/attempt.hpp"
#include "engine/guess/lint_answers.hpp"
#include "engine/guess/variants.hpp"
#include "formats/embedded/pieces.hpp"

#include <functional>
#include <mutex>
#include <optional>
#include <set>

namespace clport::guess {
namespace {

std::set<std::string> files_read_by(const Program& program, Workbench& bench) {
    std::set<std::string> files;
    try {
        const LintAnswer answer = lint_ahead(program, widest_target(), bench);
        for (const auto& [file, skipped] : answer.outline.skipped_lines)
            files.insert(file);
    } catch (const WorkerFailure&) { // NOLINT(bugprone-empty-catch): the program's own checks report it
    }
    return files;
}

class Discoverer {
public:
    Discoverer(Subjects& subjects, Request& request)
        : subjects_(subjects), request_(request), around_(subjects.nearby_files), found_(subjects.all.size()) {
        const bool checks_programs = request.settings().stages != std::vector{Stage::run};
        for (std::size_t index = 0; index < subjects.all.size(); ++index) {
            if (subjects.all[index].may_be_guessed && (checks_programs || !subjects.all[index].cases.empty()))
                open_.push_back(index);
        }
        total_ = open_.size();
    }

    void run() {
        drop_lisp();
        drop_copies();
        // Each round shows which of the files left are parts of the programs so far.
        explore([&](const Subject& subject) { return !subject.may_be_fragment && has_kernels(subject); });
        explore(
            [&](const Subject& subject) { return !subject.may_be_fragment && !preludes_.contains(piece_of(subject)); });
        explore([&](const Subject& subject) { return has_kernels(subject) && !read_.contains(piece_of(subject)); });
        for (std::size_t index = 0; index < found_.size(); ++index) {
            const Subject& subject = subjects_.all[index];
            if (subject.may_be_guessed && preludes_.contains(piece_of(subject)) && !has_kernels(subject))
                found_[index].emplace();
        }
        std::vector<Subject> all;
        for (std::size_t index = 0; index < found_.size(); ++index) {
            Subject& subject = subjects_.all[index];
            for (Program& program : found_[index].value_or(std::vector{subject.program})) {
                all.push_back(subject);
                all.back().program = std::move(program);
                all.back().may_be_fragment = subject.may_be_fragment && !found_[index];
            }
        }
        subjects_.all = std::move(all);
    }

private:
    static std::string piece_of(const Subject& subject) { return embedded::pieces_of(subject.program).back(); }

    bool has_kernels(const Subject& subject) const {
        const Unit* unit = around_.unit(piece_of(subject)).get();
        return !subject.program.string.empty() || !kernel_spots(*unit, {unit}).empty();
    }

    /// Common Lisp has the same extension, and no C starts as it does.
    void drop_lisp() {
        total_ -= std::erase_if(open_, [&](std::size_t index) {
            const Subject& subject = subjects_.all[index];
            const std::string_view text = trim(around_.unit(piece_of(subject))->text.text);
            if ((text.starts_with('(') || text.starts_with(";;")) && !has_kernels(subject))
                found_[index].emplace();
            return found_[index].has_value();
        });
    }

    void drop_copies() {
        Strings strings;
        Strings files;
        std::vector<std::size_t> indexes;
        for (const std::size_t index : open_) {
            const Subject& subject = subjects_.all[index];
            (subject.program.string.empty() ? files : strings).push_back(piece_of(subject));
            if (!subject.program.string.empty())
                indexes.push_back(index);
        }
        const std::vector<CopiedString> copied = find_copies(strings, files, around_);
        for (std::size_t at = 0; at < copied.size(); ++at) {
            append(subjects_.copies, copied[at].copies);
            if (copied[at].is_whole && subjects_.all[indexes[at]].cases.empty()) {
                found_[indexes[at]].emplace();
                std::erase(open_, indexes[at]);
                --total_;
            }
        }
    }

    void explore(const std::function<bool(const Subject&)>& is_due) {
        std::vector<std::size_t> due;
        std::ranges::copy_if(open_, std::back_inserter(due),
                             [&](std::size_t index) { return is_due(subjects_.all[index]); });
        std::erase_if(open_, [&](std::size_t index) { return std::ranges::binary_search(due, index); });
        request_.in_parallel(due.size(), [&](std::size_t at, Workbench& bench) {
            const Subject& subject = subjects_.all[due[at]];
            std::vector<Program> programs{subject.program};
            try {
                programs = likely_programs(subject.program, !subject.cases.empty(), around_, bench);
            } catch (const WorkerFailure&) { // NOLINT(bugprone-empty-catch): the program's own checks report it
            } catch (const InputError&) {    // NOLINT(bugprone-empty-catch): likewise
            }
            std::set<std::string> read;
            for (const Program& program : programs) {
                Walker walker(program, around_);
                const Walk walk = walker.walk({});
                for (const Unit* unit : walk.units)
                    read.insert(unit->file);
                if (walk.has_computed_include)
                    read.merge(files_read_by(program, bench));
            }
            const std::lock_guard lock(mutex_);
            read_.merge(read);
            for (const Program& program : programs)
                preludes_.insert(program.preludes.begin(), program.preludes.end());
            found_[due[at]] = std::move(programs);
            if (request_.on_discovery)
                request_.on_discovery(relative_name(piece_of(subject), subjects_.root), ++done_, total_);
        });
    }

    Subjects& subjects_;
    Request& request_;
    Surroundings around_;
    /// By subject; nothing for one that stays as it is.
    std::vector<std::optional<std::vector<Program>>> found_;
    std::vector<std::size_t> open_;
    std::mutex mutex_;
    std::set<std::string> preludes_;
    std::set<std::string> read_;
    std::size_t done_ = 0;
    std::size_t total_ = 0;
};

} // namespace

void discover_programs(Subjects& subjects, Request& request) {
    if (std::ranges::any_of(subjects.all, &Subject::may_be_guessed))
        Discoverer(subjects, request).run();
}

} // namespace clport::guess
