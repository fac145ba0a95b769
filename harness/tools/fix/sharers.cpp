#include "tools/fix/sharers.hpp"

#include "formats/embedded/host/host_file.hpp"
#include "formats/source/folder_scan.hpp"
#include "formats/source/source_text.hpp"

namespace clport {
namespace {

const Strings header_suffixes = words(".clh .cuh .h .hh .hpp .hxx .inc .inl");
const Strings host_suffixes = words(".c .cc .cpp .cu .cxx .hip .m .metal .mm");

bool lies_under(const fs::path& file, const fs::path& folder) {
    return *file.lexically_relative(folder).begin() != "..";
}

std::set<fs::path> folders_to_search(const std::set<std::string>& files, const Subjects& subjects) {
    std::set<fs::path> folders;
    for (const auto& [file, project] : subjects.projects)
        folders.insert(file.parent_path());
    for (const fs::path file : files) {
        folders.insert(lies_under(file, fs::current_path()) ? fs::current_path() : file.parent_path());
        // The host's code often lies beside the kernels' folder.
        for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
            if (std::error_code ignored; fs::exists(folder / ".git", ignored)) {
                folders.insert(folder);
                break;
            }
        }
    }
    std::erase_if(folders, [all = folders](const fs::path& folder) {
        return std::ranges::any_of(all,
                                   [&](const fs::path& other) { return other != folder && lies_under(folder, other); });
    });
    return folders;
}

void add_files_under(const fs::path& folder, std::vector<fs::path>& files) {
    const FolderContents contents = scan_folder(folder);
    append(files, contents.files);
    for (const fs::path& project : contents.project_files)
        add_files_under(project.parent_path(), files);
}

/// By the last part of a name, the files that have an #include for it. The include path is not known here.
std::multimap<std::string, fs::path> includers_in(const std::set<fs::path>& folders) {
    std::vector<fs::path> files;
    for (const fs::path& folder : folders)
        add_files_under(folder, files);
    std::multimap<std::string, fs::path> includers;
    for (const fs::path& file : files) {
        const std::string suffix = lower(file.extension().string());
        if (!is_kernel_file(file) && !contains(header_suffixes, suffix) && !contains(host_suffixes, suffix))
            continue;
        const std::string text = text_or_nothing(file);
        for (const std::string_view line : lines(text)) {
            if (const fs::path name = included_name(include_operand(line)); !name.empty())
                includers.emplace(name.filename(), file);
        }
    }
    return includers;
}

} // namespace

Sharers find_sharers(const std::set<std::string>& files, const Subjects& subjects, RealNames& names) {
    Sharers sharers;
    std::set<std::string> declared_hosts;
    const auto add_hosts = [&](const Program& program) {
        for (const std::string& file : program.host.files)
            declared_hosts.insert(names.of(file));
    };
    for (const auto& [file, project] : subjects.projects) {
        add_once(sharers.paths, file);
        std::ranges::for_each(project.programs, add_hosts);
    }
    const std::multimap<std::string, fs::path> includers = includers_in(folders_to_search(files, subjects));
    for (const std::string& file : files) {
        // A fix in a string is only text to the host.
        if (embedded::holds_kernels(file))
            continue;
        std::vector<fs::path> readers{file};
        for (std::size_t next = 0; next < readers.size(); ++next) {
            const fs::path reader = readers[next];
            if (declared_hosts.contains(names.of(reader)) ||
                contains(host_suffixes, lower(reader.extension().string())))
                sharers.host_users.try_emplace(file, reader);
            else if (is_kernel_file(reader) && mentions_kernel(reader))
                add_once(sharers.paths, reader);
            // What a host includes of a file with kernels can only be text to it.
            const auto [first, last] = includers.equal_range(reader.filename());
            for (auto includer = first; includer != last; ++includer) {
                if (is_kernel_file(includer->second) || !is_kernel_file(reader) || !mentions_kernel(reader))
                    add_once(readers, includer->second);
            }
        }
    }
    return sharers;
}

} // namespace clport
