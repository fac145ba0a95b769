#include "formats/source/folder_scan.hpp"

#include "formats/project/project.hpp"
#include "formats/source/source_text.hpp"
#include "platform/glob.hpp"

#include <map>

namespace clport {
namespace {

using FilesByName = std::map<fs::path, std::set<fs::path>>;

/// The words of a macro's definition or use, taken apart at all that can stand around a file's name.
Strings words_in_macro(std::string_view text) {
    std::string spaced(text.substr(0, text.find("//")));
    const auto is_separator = [](char c) { return contains("\"<>(),/", {&c, 1}); };
    std::ranges::replace_if(spaced, is_separator, ' ');
    return words(spaced);
}

/// The files that a line in `folder` may lead to. A compiler looks beside the includer first. Past that the include
/// path is not known here, so any file of the name may be meant.
std::set<fs::path> files_named_in(std::string_view line, const fs::path& folder, const FilesByName& files) {
    const std::string_view operand = include_operand(line);
    const fs::path quoted = included_name(operand);
    const Strings names = !quoted.empty()
                              ? Strings{quoted.filename()}
                              : words_in_macro(operand.empty() ? directive_operand(line, "define") : operand);
    std::set<fs::path> named;
    for (const std::string& name : names) {
        if (const auto found = files.find(name); found != files.end())
            named.insert(found->second.begin(), found->second.end());
    }
    if (!named.empty() && operand.starts_with('"') && named.contains(normal_path(quoted, folder)))
        return {normal_path(quoted, folder)};
    return named;
}

} // namespace

bool is_kernel_file(const fs::path& file) {
    const std::string extension = lower(file.extension().string());
    return extension == ".cl" || extension == ".ocl" || extension == ".opencl";
}

bool is_case_file(const fs::path& file) {
    return lower(file.filename().string()).ends_with(".case.toml");
}

bool mentions_kernel(const fs::path& file) {
    const std::string text = text_or_nothing(file);
    return has_word(text, "__kernel") || has_word(text, "kernel void");
}

FolderContents scan_folder(const fs::path& folder) {
    FolderContents contents;
    contents.files = files_under(folder, [&](const fs::path& inner) {
        std::error_code ignored;
        if (fs::exists(inner / "CMakeCache.txt", ignored))
            return false;
        const bool is_project = fs::exists(inner / project_file_name, ignored);
        if (is_project)
            contents.project_files.push_back(inner / project_file_name);
        return !is_project;
    });
    return contents;
}

std::set<fs::path> included_kernel_files(const std::vector<fs::path>& files) {
    static const Strings header_extensions{".h", ".hpp", ".clh", ".inc", ".inl"};
    FilesByName by_name;
    for (const fs::path& file : files) {
        if (is_kernel_file(file))
            by_name[file.filename()].insert(file);
    }
    std::set<fs::path> included;
    for (const fs::path& file : files) {
        if (!is_kernel_file(file) && !contains(header_extensions, file.extension().string()))
            continue;
        const std::string text = text_or_nothing(file);
        for (const std::string_view line : lines(text)) {
            std::set<fs::path> named = files_named_in(line, file.parent_path(), by_name);
            named.erase(file);
            included.merge(named);
        }
    }
    return included;
}

} // namespace clport
