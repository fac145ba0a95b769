#include "engine/plan/subjects.hpp"

#include "engine/plan/stray_variants.hpp"
#include "formats/case/case_file.hpp"
#include "formats/embedded/host/host_file.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/embedded/stated_pieces.hpp"
#include "formats/options/options.hpp"
#include "formats/piglit/piglit.hpp"
#include "formats/source/folder_scan.hpp"
#include "formats/source/source_text.hpp"
#include "platform/files/glob.hpp"
#include "platform/files/unsaved_files.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

namespace clport {
namespace {

/// Programs of one project.
struct Listing {
    const Project* project = nullptr;
    std::vector<const Program*> programs;
};

/// How a piece that no project lists was come upon. Naming a file rules all three out.
struct Loose {
    bool may_be_fragment = false;
    bool may_be_guessed = false;
    bool is_only_for_cases = false;
};

bool is_variant(const Program& program, const std::string& wanted) {
    const Strings parts = split(program.variant, ',');
    return wanted.empty() || program.variant == wanted ||
           std::ranges::all_of(split(wanted, ','), [&](const std::string& part) { return contains(parts, part); });
}

bool is_ignored_by(const Project& project, const fs::path& path) {
    return std::ranges::any_of(project.ignored, [&](const std::string& pattern) {
        return glob_matches(pattern, project.file.parent_path(), path);
    });
}

class Finder {
public:
    Subjects find(const Strings& paths) {
        if (paths.empty()) {
            const auto above = project_files_from(fs::current_path());
            add_path(above.empty() ? fs::current_path() : above.front());
        }
        for (const std::string& path : paths)
            add_path(normal_path(path));
        // Last, because a case's options tell how to compile a file that no project lists.
        for (const auto& [piece, loose] : loose_files_)
            add_unlisted(piece, loose);
        warn_of_stray_variants(found_.all);
        for (const Subject& subject : found_.all)
            found_.other_files.erase(subject.program.sources.back());
        found_.root = owners_.size() == 1 && *owners_.begin() != nullptr ? (*owners_.begin())->file.parent_path()
                                                                         : fs::current_path();
        return std::move(found_);
    }

private:
    const Project& project_at(const fs::path& file) {
        const auto known = found_.projects.find(file);
        return known != found_.projects.end() ? known->second
                                              : found_.projects.emplace(file, read_project(file)).first->second;
    }

    /// The project that is being added, and then those above `file`.
    std::vector<fs::path> projects_for(const fs::path& file) const {
        std::vector<fs::path> files = project_files_from(file.parent_path());
        if (current_ != nullptr)
            files.insert(files.begin(), current_->file);
        return files;
    }

    const Project* nearest_project(const fs::path& file) {
        const auto files = projects_for(file);
        return files.empty() ? nullptr : &project_at(files.front());
    }

    Listing nearest_listing(const fs::path& file, const std::function<bool(const Program&)>& is_wanted) {
        for (const fs::path& project_file : projects_for(file)) {
            Listing listing{&project_at(project_file)};
            for (const Program& program : listing.project->programs) {
                if (is_wanted(program))
                    listing.programs.push_back(&program);
            }
            if (!listing.programs.empty())
                return listing;
        }
        return {};
    }

    Listing listing_of_source(const fs::path& source) {
        const embedded::PieceName piece = embedded::split_piece(source);
        return nearest_listing(piece.file, [&](const Program& program) {
            return piece.string.empty() ? contains(program.sources, piece.file)
                                        : program.sources.back() == piece.file && program.string == piece.string;
        });
    }

    Subject& add_listed(const Project& project, const Program& program, bool is_for_case = false) {
        owners_.insert(&project);
        const auto [index, is_new] = listed_.try_emplace(&program, found_.all.size());
        if (is_new)
            found_.all.push_back({.program = program, .project = &project, .is_only_for_cases = true});
        found_.all[index->second].is_only_for_cases &= is_for_case;
        return found_.all[index->second];
    }

    void add_path(const fs::path& path) {
        std::error_code ignored;
        if (!fs::exists(path, ignored) && !is_file(path))
            throw InputError({path.string()}, "there is no such file or folder");
        if (fs::exists(path / project_file_name, ignored))
            add_project(path / project_file_name);
        else if (fs::is_directory(path))
            add_folder(path);
        else if (is_case_file(path))
            add_cases(path);
        else if (lower(path.extension().string()) == ".toml")
            add_project(path);
        else if (embedded::is_named_host_file(path))
            add_host_file(path);
        else if (embedded::is_host_only(path))
            throw InputError({path.string()}, "no string in this file defines an OpenCL kernel");
        else
            add_source(path, {});
    }

    void add_host_file(const fs::path& file) {
        found_.host_files.insert(file);
        for (const std::string& piece : embedded::programs_in(file))
            add_source(piece, {});
    }

    /// Where a project file is in charge, strings that it does not list are only named.
    void find_host_files(const std::vector<fs::path>& files) {
        for (const fs::path& file : files) {
            if (!embedded::holds_kernels(file))
                continue;
            found_.host_files.insert(file);
            const bool has_project = nearest_project(file) != nullptr;
            for (const std::string& piece : embedded::programs_in(file)) {
                if (!has_project || !listing_of_source(piece).programs.empty())
                    add_source(piece, {});
            }
        }
    }

    void add_project(const fs::path& file) {
        const Project& project = project_at(file);
        const Project* outer = std::exchange(current_, &project);
        owners_.insert(&project);
        found_.whole_projects.insert(&project);
        for (const Program& program : project.programs)
            add_listed(project, program);
        std::vector<fs::path> files = scan_folder(file.parent_path()).files;
        std::erase_if(files, [&](const fs::path& one) { return is_ignored_by(project, one); });
        if (project.programs.empty())
            add_sources(files);
        else
            note_other_files(project, files);
        find_host_files(files);
        for (const fs::path& case_file : project.case_files.value_or(files)) {
            if (project.case_files || is_case_file(case_file))
                add_cases(case_file);
        }
        current_ = outer;
    }

    void note_other_files(const Project& project, const std::vector<fs::path>& files) {
        std::set<std::string> listed;
        for (const Program& program : project.programs) {
            listed.insert(program.sources.begin(), program.sources.end());
            listed.insert(program.preludes.begin(), program.preludes.end());
        }
        const std::size_t known = found_.other_files.size();
        for (const fs::path& file : files) {
            if (is_kernel_file(file) && !listed.contains(file))
                found_.other_files.try_emplace(file, project.left_out.contains(file) ? OtherFile::excluded
                                                                                     : OtherFile::unlisted);
        }
        if (found_.other_files.size() > known)
            found_.included_files.merge(included_kernel_files(files));
    }

    void add_folder(const fs::path& folder) {
        FolderContents contents = scan_folder(folder);
        // A folder that is ignored itself was named on purpose.
        if (const Project* above = nearest_project(folder); above != nullptr && !is_ignored_by(*above, folder)) {
            for (std::vector<fs::path>* files : {&contents.files, &contents.project_files})
                std::erase_if(*files, [&](const fs::path& file) { return is_ignored_by(*above, file); });
        }
        add_sources(contents.files);
        find_host_files(contents.files);
        append(found_.nearby_files, contents.files);
        for (const fs::path& file : contents.files) {
            if (is_case_file(file))
                add_cases(file);
        }
        for (const fs::path& file : contents.project_files) {
            owners_.insert(nullptr);
            add_project(file);
        }
    }

    void add_sources(const std::vector<fs::path>& files) {
        const std::set<fs::path> included = included_kernel_files(files);
        for (const fs::path& file : files) {
            if (!is_kernel_file(file) && file.extension() != ".program_test")
                continue;
            const Project* project = nearest_project(file);
            if (project == nullptr || !project->left_out.contains(file) || !listing_of_source(file).programs.empty())
                add_source(file, {included.contains(file), project == nullptr && is_kernel_file(file)});
            else
                found_.other_files.try_emplace(file, OtherFile::excluded);
        }
        found_.included_files.insert(included.begin(), included.end());
    }

    void add_source(const fs::path& file, Loose loose) {
        const Listing listing = listing_of_source(file);
        for (const Program* program : listing.programs)
            add_listed(*listing.project, *program);
        if (listing.programs.empty())
            note_unlisted(file, loose);
    }

    void note_unlisted(const fs::path& file, Loose loose) {
        refuse_stream(file);
        owners_.insert(current_);
        unlisted_owners_.try_emplace(file, nearest_project(file));
        Loose& known = loose_files_.try_emplace(file, loose).first->second;
        known = {known.may_be_fragment && loose.may_be_fragment, known.may_be_guessed && loose.may_be_guessed,
                 known.is_only_for_cases && loose.is_only_for_cases};
    }

    void add_cases(const fs::path& file) {
        if (!case_files_.insert(file).second)
            return;
        for (Case one : read_case_file(file)) {
            if (std::string& source = one.program.source; !source.empty())
                source =
                    embedded::piece_name(embedded::split_piece(source).file, embedded::string_of_case(source, one));
            const Listing listing = listing_of_case(one);
            for (const Program* program : listing.programs)
                add_listed(*listing.project, *program, true).cases.push_back(one);
            if (listing.programs.empty()) {
                note_unlisted(one.program.source, {.is_only_for_cases = true});
                unlisted_cases_[one.program.source].push_back(one);
            }
        }
    }

    /// Empty for a source that no project lists.
    Listing listing_of_case(const Case& one) {
        const ProgramChoice& choice = one.program;
        Listing listing = choice.name.empty()
                              ? listing_of_source(choice.source)
                              : nearest_listing(one.file, [&](const Program& p) { return p.name == choice.name; });
        if (!choice.name.empty() && listing.programs.empty()) {
            const Project* project = nearest_project(one.file);
            if (project == nullptr)
                throw InputError(choice.place, "'program' names an entry of a clport.toml, and there is none above");
            Strings names;
            for (const Program& program : project->programs)
                add_once(names, program.name);
            std::erase(names, "");
            throw InputError(choice.place, unknown_name("program", choice.name, names));
        }
        // An entry may stand for all strings of a file.
        if (listing.programs.size() > 1 && choice.source.empty()) {
            std::erase_if(listing.programs,
                          [&](const Program* program) { return embedded::lacks_kernel_of(*program, one); });
            if (listing.programs.empty())
                throw InputError(choice.place, "no string of that program defines the case's kernel");
        }
        Strings variants;
        for (const Program* program : listing.programs)
            add_once(variants, program->variant);
        std::erase(variants, "");
        std::erase_if(listing.programs, [&](const Program* program) { return !is_variant(*program, choice.variant); });
        if (!choice.variant.empty() && listing.programs.empty())
            throw InputError(choice.place, unknown_name("variant", choice.variant, variants));
        return listing;
    }

    void add_unlisted(const fs::path& file, Loose loose) {
        const embedded::PieceName piece = embedded::split_piece(file);
        const bool is_string = !piece.string.empty();
        if (is_string)
            note_neighbours(piece.file);
        const Project* project = unlisted_owners_.at(file);
        const std::vector<Case>& cases = unlisted_cases_[file];
        if (auto test = cases.empty() && !is_string ? read_piglit_test(file) : std::nullopt) {
            found_.all.push_back({.program = test->program,
                                  .cases = test->cases,
                                  .project = project,
                                  .is_invalid_on_purpose = test->is_invalid_on_purpose,
                                  .is_only_for_cases = true});
            return;
        }
        if (cases.empty())
            found_.all.push_back({.program = {.sources = {piece.file}, .string = piece.string},
                                  .project = project,
                                  .may_be_fragment = loose.may_be_fragment,
                                  .may_be_guessed = loose.may_be_guessed || is_string});
        // With no project to say how the file is compiled, each set of options that its cases use is a variant.
        std::map<std::string, std::size_t> variants;
        for (Case one : cases) {
            Program program{.sources = {piece.file},
                            .options = std::exchange(one.options, {}),
                            .requirements = one.requirements,
                            .string = piece.string};
            program.stated_requirements = std::exchange(one.stated_requirements, {});
            Strings parts;
            for (const std::string& macro : program.options.macros)
                parts.push_back(macro.starts_with("-D") ? macro.substr(2) : macro);
            append(parts, program.options.flags);
            program.variant = join(parts, ",");
            const std::string key = fmt::format("{}\n{}\n{}", program.variant, join(program.options.include, "\n"),
                                                join(program.requirements, "\n"));
            const auto [index, is_new] = variants.try_emplace(key, found_.all.size());
            if (is_new)
                found_.all.push_back({.program = std::move(program),
                                      .project = project,
                                      .may_be_guessed = is_string,
                                      .is_only_for_cases = loose.is_only_for_cases});
            found_.all[index->second].cases.push_back(std::move(one));
        }
    }

    /// Of a host's source that was named by itself.
    void note_neighbours(const fs::path& file) {
        const auto is_it = [&](const fs::path& known) { return known.native() == file.native(); };
        if (hosts_with_neighbours_.insert(file).second && std::ranges::none_of(found_.nearby_files, is_it))
            append(found_.nearby_files, files_under(file.parent_path(), [](const fs::path&) { return false; }));
    }

    Subjects found_;
    const Project* current_ = nullptr;
    /// The projects that the paths belong to; null stands for none.
    std::set<const Project*> owners_;
    std::map<const Program*, std::size_t> listed_;
    std::set<fs::path> case_files_;
    std::set<fs::path> hosts_with_neighbours_;
    std::map<fs::path, Loose> loose_files_;
    std::map<fs::path, const Project*> unlisted_owners_;
    std::map<fs::path, std::vector<Case>> unlisted_cases_;
};

} // namespace

Subjects find_subjects(const Strings& paths) {
    return Finder().find(paths);
}

Subjects find_loose_subjects(const fs::path& folder) {
    Subjects found{.nearby_files = scan_folder(folder).files, .root = folder};
    const std::set<fs::path> included = included_kernel_files(found.nearby_files);
    for (const fs::path& file : found.nearby_files) {
        for (const std::string& name :
             is_kernel_file(file) || embedded::holds_kernels(file) ? embedded::programs_in(file) : Strings()) {
            const embedded::PieceName piece = embedded::split_piece(name);
            found.all.push_back({.program = {.sources = {piece.file}, .string = piece.string},
                                 .may_be_fragment = included.contains(file),
                                 .may_be_guessed = true});
        }
    }
    return found;
}

} // namespace clport
