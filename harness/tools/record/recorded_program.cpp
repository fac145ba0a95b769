#include "tools/record/recorded_program.hpp"

#include "formats/toml/toml_file.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

#include <functional>

namespace clport {
namespace {

constexpr std::size_t max_name_length = 100;

std::string first_kernel(std::string text) {
    std::ranges::replace_if(text, std::not_fn(is_identifier_character), ' ');
    const Strings all = words(text);
    const auto kernel = std::ranges::find(all, contains(all, "__kernel") ? "__kernel" : "kernel");
    const auto type = std::find(kernel, all.end(), "void");
    return all.end() - type > 1 ? type[1] : "";
}

Strings under(const std::string& folder, Strings names) {
    for (std::string& name : names)
        name = fmt::format("{}/{}", folder, name);
    return names;
}

} // namespace

std::string RecordedProgram::fingerprint() const {
    Strings parts{join(sources, "\n"), join(include, "\n"), join(options, "\n")};
    for (const auto& [name, file] : files)
        parts.push_back(name + hash_of(file.content));
    return hash_of(join(parts, "\n\n"));
}

std::string suggested_name(const RecordedProgram& program, const Strings& launched) {
    std::string name = "program";
    for (const std::string& source : program.sources) {
        const SourcePiece& file = program.files.at(source);
        const std::string kernel = first_kernel(file.content);
        if (!kernel.empty() && !file.origin.empty())
            return plain_name(fs::path(file.origin).stem().string());
        if (!kernel.empty())
            name = kernel;
    }
    return plain_name(launched.empty() ? name : launched.front());
}

std::string entry_text(const RecordedProgram& program, const std::string& name, const std::string& folder) {
    std::string text = fmt::format("[[program]]\nname = {}\nsources = {}\n", toml_string(name),
                                   toml_strings(under(folder, program.sources)));
    if (!program.include.empty())
        text += fmt::format("include = {}\n", toml_strings(under(folder, program.include)));
    Strings quoted;
    std::ranges::transform(program.options, std::back_inserter(quoted), shell_quote);
    if (!quoted.empty())
        text += fmt::format("options = {}\n", toml_string(join(quoted, " ")));
    for (const auto& [file_name, file] : program.files) {
        // TOML holds nothing but UTF-8.
        if (!file.origin.empty() && printable(file_name + file.origin) == file_name + file.origin)
            text +=
                fmt::format("origins.{} = {}\n", toml_string(under(folder, {file_name})[0]), toml_string(file.origin));
    }
    return text;
}

std::string plain_name(std::string_view text) {
    std::string name(text.substr(0, max_name_length));
    std::ranges::replace_if(
        name, [](char c) { return !is_identifier_character(c) && c != '-' && c != '.'; }, '_');
    return name.empty() || name.starts_with('.') ? "_" + name : name;
}

std::string unique_name(const std::string& name, std::set<std::string>& taken) {
    std::string unique = name;
    for (int use = 2; !taken.insert(lower(unique)).second; ++use)
        unique = fmt::format("{}-{}", name, use);
    return unique;
}

} // namespace clport
