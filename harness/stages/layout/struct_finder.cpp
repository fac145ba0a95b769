#include "stages/layout/struct_finder.hpp"

#include "formats/embedded/pieces.hpp"
#include "formats/source/source_text.hpp"

namespace clport {
namespace {

bool names_struct(std::string_view text) {
    return has_word(text, "struct") || has_word(text, "union");
}

} // namespace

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
    for (std::string& file : files)
        file = embedded::split_piece(file).file;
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
