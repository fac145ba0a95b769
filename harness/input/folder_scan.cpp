#include "input/folder_scan.hpp"

#include "input/project.hpp"
#include "input/source_assembly.hpp"
#include "support/glob.hpp"

#include <unistd.h>

namespace clport {
namespace {

bool has_word(std::string_view text, std::string_view word) {
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_identifier_character(text[at - 1])) &&
            (end == text.size() || !is_identifier_character(text[end])))
            return true;
    }
    return false;
}

bool names_struct(std::string_view text) {
    return has_word(text, "struct") || has_word(text, "union");
}

/// Adds the file names, without folders, that a preprocessor line holds.
void add_file_names(std::string_view line, std::set<std::string>& names) {
    const std::string_view quoted = included_name(include_operand(line));
    if (!quoted.empty()) {
        names.insert(fs::path(quoted).filename());
        return;
    }
    std::string spaced(line.substr(0, line.find("//")));
    std::ranges::replace_if(
        spaced,
        [](char c) {
            return contains("\"<>(),/", {&c, 1});
        },
        ' ');
    for (const std::string& word : words(spaced)) {
        if (is_kernel_file(word))
            names.insert(word);
    }
}

bool may_name_include(std::string_view line) {
    return trim(line).starts_with('#') && (!include_operand(line).empty() || contains(line, "cl\"") ||
                                           contains(line, ".cl") || contains(line, ".ocl"));
}

/// A file that cannot be read includes nothing. If it matters, the check that needs it says why.
std::string text_or_nothing(const fs::path& file) {
    std::error_code error;
    const bool is_readable = fs::file_size(file, error) <= max_text_file_size && access(file.c_str(), R_OK) == 0;
    std::string text = is_readable ? read_bytes(file) : "";
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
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
    std::set<std::string> names;
    for (const fs::path& file : files) {
        if (!is_kernel_file(file) && !contains(header_extensions, file.extension().string()))
            continue;
        const std::string text = text_or_nothing(file);
        std::set<std::string> own;
        for (const std::string_view line : lines(text)) {
            if (may_name_include(line))
                add_file_names(line, own);
        }
        own.erase(file.filename());
        names.merge(own);
    }
    std::set<fs::path> included;
    for (const fs::path& file : files) {
        if (is_kernel_file(file) && names.contains(file.filename()))
            included.insert(file);
    }
    return included;
}

const StructFinder::Summary& StructFinder::summary_of(const fs::path& file) {
    const auto [entry, is_new] = summaries_.try_emplace(file);
    Summary& summary = entry->second;
    if (!is_new)
        return summary;
    const std::string text = text_or_nothing(file);
    summary.may_have_struct = names_struct(text);
    for (const std::string_view line : lines(text)) {
        const std::string_view operand = include_operand(line);
        if (!included_name(operand).empty())
            summary.includes.emplace_back(included_name(operand));
        else if (!operand.empty())
            summary.may_have_struct = true;
    }
    return summary;
}

bool StructFinder::may_have_struct(const Program& program) {
    Options options = program.options;
    for (const When& when : program.when) {
        append(options.include, when.options.include);
        append(options.macros, when.options.macros);
    }
    if (std::ranges::any_of(options.macros, names_struct))
        return true;
    Strings files = program.preludes;
    append(files, program.sources);
    for (std::size_t next = 0; next < files.size(); ++next) {
        // Every folder that was met is searched, which is more than a compiler does.
        for (std::size_t known = next; known < files.size(); ++known)
            add_once(options.include, fs::path(files[known]).parent_path());
        const Summary& summary = summary_of(files[next]);
        if (summary.may_have_struct)
            return true;
        for (const std::string& name : summary.includes) {
            for (const std::string& folder : options.include) {
                std::error_code absent;
                if (const fs::path file = fs::canonical(fs::path(folder) / name, absent); !absent)
                    add_once(files, file);
            }
        }
    }
    return false;
}

} // namespace clport
