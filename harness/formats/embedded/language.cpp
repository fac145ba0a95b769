#include "formats/embedded/language.hpp"

#include "formats/source/source_text.hpp"
#include "support/text.hpp"

namespace clport::embedded {
namespace {

const std::vector<Language>& languages() {
    static const std::vector<Language> table{
        {.name = "C",
         .extensions = {".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".m",
                        ".mm"},
         .line_comment = "//",
         .has_block_comments = true,
         .has_directives = true,
         .quotes = {{"\""}},
         .prefix_letters = "uUL8R",
         .raw_strings = RawStrings::tagged},
        {.name = "Python",
         .extensions = {".py", ".pyx"},
         .line_comment = "#",
         .has_line_ends = true,
         .quotes = {{R"(""")", true}, {"'''", true}, {"\""}, {"'"}},
         .prefix_letters = "rRbBuUfF",
         .raw_strings = RawStrings::lettered},
        {.name = "Rust",
         .extensions = {".rs"},
         .line_comment = "//",
         .has_block_comments = true,
         .nests_comments = true,
         .trims_continued_lines = true,
         .quotes = {{"\"", true}},
         .prefix_letters = "rbc",
         .raw_strings = RawStrings::hashed},
        {.name = "Java",
         .extensions = {".java"},
         .line_comment = "//",
         .has_block_comments = true,
         .quotes = {{R"(""")", true}, {"\""}}},
    };
    return table;
}

const Language* language_by_extension(const std::string& extension) {
    const auto has_it = [&](const Language& language) { return contains(language.extensions, extension); };
    const auto found = std::ranges::find_if(languages(), has_it);
    return found == languages().end() ? nullptr : &*found;
}

} // namespace

const Language& c_language() {
    return languages().front();
}

const Language& kernel_language() {
    static const Language language{.name = "OpenCL C",
                                   .line_comment = "//",
                                   .has_block_comments = true,
                                   .has_directives = true,
                                   .quotes = {{"\""}}};
    return language;
}

const Language* host_language(const fs::path& file) {
    const std::string extension = lower(file.extension().string());
    if (extension == ".in" || extension == ".opencl")
        return language_by_extension(lower(file.stem().extension().string()));
    return language_by_extension(extension);
}

bool is_host_only(const fs::path& file) {
    const Language* language = host_language(file);
    if (language != &c_language())
        return language != nullptr;
    if (!is_among(file.extension().string(), ".cc .cpp .cxx"))
        return false;
    // Kernels that also serve CUDA have such names, and a macro for the keyword.
    const std::string text = text_or_nothing(file);
    return std::ranges::none_of(lines(text), [](std::string_view line) {
        const Strings parts = words(lower(line));
        return parts.size() > 1 && parts[0].ends_with("kernel") && parts[1] == "void" &&
               std::ranges::all_of(parts[0], is_identifier_character);
    });
}

bool is_build_file(const fs::path& file) {
    static const Strings stems = words("makefile gnumakefile cmakelists sconstruct sconscript meson");
    static const Strings extensions = words(".mk .mak .cmake .sh .bat .gradle .pro");
    const std::string name = lower(file.filename().string());
    const std::string extension = lower(file.extension().string());
    return (contains(stems, name.substr(0, name.find('.'))) && extension != ".cl") || contains(extensions, extension);
}

} // namespace clport::embedded
