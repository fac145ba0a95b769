#include "tools/lsp/survey.hpp"

#include "engine/guess/surroundings.hpp"
#include "formats/embedded/language.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/embedded/stated_pieces.hpp"
#include "formats/source/folder_scan.hpp"
#include "formats/source/source_text.hpp"
#include "ipc/worker.hpp"
#include "platform/files/glob.hpp"
#include "platform/files/unsaved_files.hpp"

#include <fmt/format.h>

namespace clport::lsp {
namespace {

/// A header may have thousands of users, and each keystroke in it would check them all.
constexpr std::size_t most_users = 64;
constexpr std::size_t most_hurried_guesses = 3;

std::vector<fs::path> files_of(const Scope& scope) {
    if (scope.is_shallow)
        return fs::exists(scope.folder) ? files_under(scope.folder, [](const fs::path&) { return false; })
                                        : std::vector<fs::path>();
    FolderContents contents = scan_folder(scope.folder);
    for (const fs::path& project : contents.project_files)
        append(contents.files, files_of({project.parent_path()}));
    return contents.files;
}

/// Follows #include lines by their text, in all branches, since only a compiler knows which are taken.
class Includes {
public:
    explicit Includes(const std::vector<fs::path>& files) {
        for (const fs::path& file : files)
            by_name_[file.filename()].insert(file);
    }

    std::set<std::string> files_read_by(const Subject& subject) {
        const Program& program = subject.program;
        Strings folders = program.options.include;
        for (const When& when : program.when)
            append(folders, when.options.include);
        Strings pieces = embedded::pieces_of(program);
        append(pieces, program.host.files);
        std::set<std::string> files;
        for (std::size_t next = 0; next < pieces.size(); ++next) {
            files.insert(embedded::split_piece(pieces[next]).file);
            for (const fs::path& file : named_by(pieces[next], folders))
                add_once(pieces, file);
        }
        for (const Case& one : subject.cases)
            files.insert(one.file);
        if (subject.project != nullptr)
            files.insert(subject.project->file);
        return files;
    }

private:
    const std::set<fs::path>& named_by(const std::string& piece, Strings folders) {
        const auto [entry, is_new] = named_.try_emplace({piece, folders});
        std::set<fs::path>& named = entry->second;
        if (!is_new)
            return named;
        const embedded::PieceName name = embedded::split_piece(piece);
        const std::string text = name.string.empty() ? text_or_nothing(piece) : embedded::piece_text(piece).text;
        folders.push_back(fs::path(name.file).parent_path());
        for (const std::string_view line : lines(text)) {
            const std::string_view operand = include_operand(line);
            for (const std::string_view words : {operand, directive_operand(line, "define")})
                named.merge(words.empty() ? std::set<fs::path>() : files_named_in(words, folders.back(), by_name_));
            for (const std::string& folder : included_name(operand).empty() ? Strings() : folders) {
                if (const fs::path file = normal_path(included_name(operand), folder); is_file(file))
                    named.insert(file);
            }
        }
        return named;
    }

    FilesByName by_name_;
    std::map<std::pair<std::string, Strings>, std::set<fs::path>> named_;
};

bool is_listed(const Subject& subject) {
    return subject.project != nullptr && std::ranges::any_of(subject.project->programs, [&](const Program& listed) {
               return listed.sources == subject.program.sources && listed.string == subject.program.string;
           });
}

class Surveyor {
public:
    Surveyor(const Scope& scope, const Strings& open_files, std::stop_token stop, const Survey* hurried_after)
        : scope_(scope), open_(open_files), hurried_after_(hurried_after), stop_(std::move(stop)),
          files_(files_of(scope)), includes_(files_) {
        // An open file may not be saved yet, lie in a folder that is passed over, or be in no entry of its project.
        std::ranges::copy_if(open_, std::back_inserter(paths_), holds_programs);
        if (!scope.is_shallow)
            paths_.push_back(scope.folder);
        for (const fs::path& file : scope.is_shallow ? files_ : std::vector<fs::path>()) {
            if (is_case_file(file) || holds_programs(file))
                paths_.push_back(file);
        }
    }

    Survey run(Session& session, Settings settings) {
        if (paths_.empty())
            return {};
        settings.paths = paths_;
        Request request(session, std::move(settings), stop_);
        Plan whole = make_plan(request, [this](Subjects& subjects) { narrow(subjects); });

        look_at(whole.subjects);
        Survey survey{.remarks = remarks_, .scan_length = scan_length_, .is_partial = is_partial_};
        std::vector<std::size_t> users;
        for (std::size_t index = 0; index < read_.size(); ++index) {
            if (std::ranges::none_of(open_, [&](const std::string& file) { return read_[index].contains(file); }))
                continue;
            users.push_back(index);
            survey.files.push_back(std::move(read_[index]));
        }
        survey.plan = part_of(whole, users);
        // The subjects point into these.
        survey.plan.subjects.projects = std::move(whole.subjects.projects);
        return survey;
    }

private:
    const std::string& source_of(std::size_t index) const { return subjects_->all[index].program.sources.back(); }

    void look_at(const Subjects& subjects) {
        subjects_ = &subjects;
        read_.clear();
        for (const Subject& subject : subjects.all) {
            if (stop_.stop_requested())
                throw Cancelled();
            read_.push_back(includes_.files_read_by(subject));
        }
    }

    void narrow(Subjects& subjects) {
        scan_length_ = Clock::now() - start_;
        if (scope_.is_shallow) {
            subjects.nearby_files = files_;
            subjects.included_files = included_kernel_files(files_);
        }
        undo_naming(subjects);
        look_at(subjects);
        std::set<std::size_t> wanted;
        for (const std::string& file : open_)
            add_nearest(likely_users(file), file, wanted);
        std::vector<Subject> all = std::exchange(subjects.all, {});
        for (const std::size_t index : wanted)
            subjects.all.push_back(std::move(all[index]));
    }

    /// To name a file makes it a program as it stands, which is not meant here.
    void undo_naming(Subjects& subjects) {
        const auto is_named = [&](const Subject& subject) {
            return contains(paths_, subject.program.sources.back()) && subject.cases.empty() && !is_listed(subject);
        };
        std::set<std::string> parts;
        for (Subject& subject : subjects.all) {
            if (is_named(subject) && subject.program.string.empty()) {
                subject.may_be_guessed = subject.project == nullptr;
                subject.may_be_fragment = subjects.included_files.contains(subject.program.sources.back());
            } else if (!is_named(subject) && subject.project != nullptr) {
                parts.merge(includes_.files_read_by(subject));
            }
        }
        std::erase_if(subjects.all, [&](const Subject& subject) {
            const std::string& file = subject.program.sources.back();
            return is_named(subject) && subject.project != nullptr &&
                   (parts.contains(file) || subject.project->left_out.contains(file));
        });
    }

    std::vector<std::size_t> users_of(const std::string& file) const {
        std::vector<std::size_t> users;
        for (std::size_t index = 0; index < read_.size(); ++index) {
            if (read_[index].contains(file))
                users.push_back(index);
        }
        return users;
    }

    /// Only the guesses will show which programs have a file for their prelude.
    std::vector<std::size_t> likely_users(const std::string& file) const {
        std::vector<std::size_t> users = users_of(file);
        const bool may_be_prelude = !mentions_kernel(file) && std::ranges::all_of(users, [&](std::size_t index) {
            return source_of(index) == file;
        });
        for (std::size_t index = 0; may_be_prelude && index < read_.size(); ++index) {
            const bool is_beside = fs::path(source_of(index)).parent_path() == fs::path(file).parent_path();
            if (subjects_->all[index].may_be_guessed &&
                (is_kernel_file(file) || (is_beside && !embedded::is_host_only(file))))
                add_once(users, index);
        }
        return users;
    }

    void add_nearest(std::vector<std::size_t> users, const std::string& file, std::set<std::size_t>& wanted) {
        std::ranges::stable_sort(users, {},
                                 [&](std::size_t index) { return guess::steps_between(file, source_of(index)); });
        const auto own = std::ranges::count_if(users, [&](std::size_t index) { return source_of(index) == file; });
        if (const std::size_t most = most_users + own; users.size() > most) {
            remarks_.push_back(fmt::format("{} is checked through {} of its {} programs", file, most, users.size()));
            users.resize(most);
        }
        for (std::size_t at = 0; at < users.size(); ++at) {
            if (at < most_hurried_guesses + own || !can_wait(subjects_->all[users[at]]))
                wanted.insert(users[at]);
            else
                is_partial_ = true;
        }
    }

    bool can_wait(const Subject& subject) const {
        return hurried_after_ != nullptr && subject.may_be_guessed &&
               std::ranges::none_of(hurried_after_->plan.subjects.all, [&](const Subject& known) {
                   return known.program.sources.back() == subject.program.sources.back();
               });
    }

    Clock::time_point start_ = Clock::now();
    Clock::duration scan_length_{};
    const Scope& scope_;
    const Strings& open_;
    const Survey* hurried_after_;
    bool is_partial_ = false;
    std::stop_token stop_;
    std::vector<fs::path> files_;
    Includes includes_;
    Strings paths_;
    Strings remarks_;
    /// Those that were last looked at, and the files that each may read.
    const Subjects* subjects_ = nullptr;
    std::vector<std::set<std::string>> read_;
};

} // namespace

Scope scope_of(const fs::path& file, const std::vector<fs::path>& roots) {
    if (const auto projects = project_files_from(file.parent_path()); !projects.empty())
        return {projects.front().parent_path()};
    for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (contains(roots, folder))
            return {folder};
    }
    return {file.parent_path(), true};
}

bool holds_programs(const fs::path& file) {
    return is_kernel_file(file) || embedded::is_named_host_file(file);
}

Survey survey_scope(const Scope& scope, const Strings& open_files, Session& session, Settings settings,
                    const std::stop_token& stop, const Survey* hurried_after) {
    return Surveyor(scope, open_files, stop, hurried_after).run(session, std::move(settings));
}

Plan part_of(const Plan& whole, const std::vector<std::size_t>& subjects) {
    Plan part{.subjects = {.projects = whole.subjects.projects, .root = whole.subjects.root}, .targets = whole.targets};
    for (const std::size_t index : subjects) {
        for (const PlannedJob& job : std::ranges::equal_range(whole.jobs, index, {}, &PlannedJob::subject))
            part.jobs.emplace_back(job).subject = part.subjects.all.size();
        part.subjects.all.push_back(whole.subjects.all[index]);
    }
    return part;
}

} // namespace clport::lsp
