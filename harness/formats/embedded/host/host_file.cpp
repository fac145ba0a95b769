#include "formats/embedded/host/host_file.hpp"

#include "formats/embedded/holes.hpp"
#include "formats/embedded/host/host_reader.hpp"
#include "formats/embedded/kernel_heads.hpp"
#include "formats/embedded/templates.hpp"
#include "formats/source/source_text.hpp"
#include "platform/files/file_status.hpp"
#include "platform/files/unsaved_files.hpp"
#include "support/error.hpp"

#include <fmt/format.h>

#include <deque>

namespace clport::embedded {
namespace {

/// Reading takes up to 60 times a file's size in memory.
constexpr std::size_t largest_host_file = 8 << 20;
constexpr std::size_t most_strings_with_kernels = 2000;

bool is_utf16(std::string_view text) {
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

bool holds_code(const HostString& string) {
    const std::string& text = string.text.text;
    return !string.kernels.empty() || (text.find_first_of(";#") != std::string::npos && looks_like_code(text));
}

void find_kernels(HostString& string) {
    string.text = with_closed_branches(string.text);
    if (!string.is_part || holds_code(string)) {
        const std::string& text = string.text.text;
        if (contains(text, "kernel") || contains(text, "#define") || contains(text, ";"))
            string.text = with_template_holes(string.text);
    }
    const std::string& text = string.text.text;
    for (const KernelHead& head : kernel_heads(text)) {
        string.kernels.push_back({shown_text(head.name), string.text.origin_of(head.name), head.has_body});
    }
}

/// A name lasts while lines come and go: the variable's where only one string has it, and else the first kernel's.
void give_names(HostFile& file) {
    std::vector<HostString*> named;
    std::map<std::string, int> variable_uses;
    for (const bool is_program : {true, false}) {
        for (HostString& string : file.strings) {
            if (string.is_program() == is_program && holds_code(string))
                named.push_back(&string);
            variable_uses[string.variable] += is_program && string.is_program() ? 1 : 0;
        }
    }
    std::map<std::string, int> uses;
    for (HostString* string : named) {
        std::string name = string->variable;
        if (!string->kernels.empty() && (name.empty() || variable_uses[name] > 1))
            name = string->kernels.front().name;
        std::erase_if(name, [](char c) { return !is_identifier_character(c); });
        if (name.empty())
            name = "string";
        const int use = ++uses[name];
        string->name = use == 1 ? name : name + "~" + std::to_string(use);
        file.by_name.emplace(string->name, string - file.strings.data());
    }
}

/// Throws PastLimit.
HostFile strings_of(std::string_view text, const Language& language) {
    if (text.size() > largest_host_file)
        throw PastLimit(fmt::format("the file is larger than {} MiB", largest_host_file >> 20));
    HostFile file = HostReader(text, language).read();
    std::vector<const HostString*> programs;
    std::set<std::pair<int, int>> in_programs;
    const auto add_program = [&](const HostString& string) {
        if (programs.size() == most_strings_with_kernels)
            throw PastLimit(fmt::format("more than {} of the file's strings are programs", most_strings_with_kernels));
        programs.push_back(&string);
        for (const EmbeddedKernel& kernel : string.kernels)
            in_programs.emplace(kernel.origin.line, kernel.origin.column);
    };
    for (HostString& string : file.strings) {
        find_kernels(string);
        const auto is_same = [&](const HostString* earlier) { return earlier->text == string.text; };
        string.is_part = string.is_part || (string.is_program() && std::ranges::any_of(programs, is_same));
        if (string.is_program())
            add_program(string);
    }
    // A join that loses a kernel was misread, and must not hide it.
    for (HostString& string : file.strings) {
        const auto is_in_program = [&](const EmbeddedKernel& kernel) {
            return in_programs.contains({kernel.origin.line, kernel.origin.column});
        };
        if (string.is_part && std::ranges::any_of(string.kernels, &EmbeddedKernel::has_body) &&
            std::ranges::none_of(string.kernels, is_in_program) && !contains(string.kernels.front().name, "{") &&
            is_balanced(string.text.text)) {
            string.is_part = false;
            add_program(string);
        }
    }
    give_names(file);
    return file;
}

HostFile refused_file(std::string refusal) {
    return {.strings = {{.name = "unread", .kernels = {{"(unread)", {1, 1}, true}}}},
            .by_name = {{"unread", 0}},
            .refusal = std::move(refusal)};
}

} // namespace

const HostString* HostFile::find(std::string_view name) const {
    if (const auto named = by_name.find(name); named != by_name.end())
        return &strings[named->second];
    const auto defines_it = [&](const HostString& string) {
        return string.is_program() && std::ranges::count(string.kernels, name, &EmbeddedKernel::name) > 0;
    };
    const auto found = std::ranges::find_if(strings, defines_it);
    return found == strings.end() ? nullptr : &*found;
}

Strings HostFile::program_names() const {
    Strings names;
    for (const HostString& string : strings) {
        if (string.is_program())
            names.push_back(string.name);
    }
    return names;
}

HostFile parse_host_file(std::string_view text, const Language& language) {
    if (is_utf16(text))
        return refused_file("the file seems to hold kernels, and is UTF-16; save it as UTF-8");
    try {
        return strings_of(text, language);
    } catch (const PastLimit& limit) {
        return refused_file(
            fmt::format("{}, so the kernels that it seems to hold cannot be read; move them to files of "
                        "their own, or list the other programs in a project file",
                        limit.what()));
    }
}

std::shared_ptr<const HostFile> read_host_file(const fs::path& file) {
    struct Known {
        const Language* language;
        std::string text;
        std::shared_ptr<const HostFile> parsed;
        /// The file on the disk that had this text, and a time before it was read. Each string asks for its file.
        std::string identity;
        FileStamp since;
    };
    constexpr std::size_t most_kept = 8;
    /// That of the coarsest file systems' stamps.
    constexpr std::chrono::seconds resolution{2};
    thread_local std::deque<Known> recent;
    const Language* language = host_language(file);
    if (language == nullptr)
        return std::make_shared<const HostFile>();
    const std::string identity = unsaved_text(file) == nullptr ? file_identity(file) : "";
    for (const Known& known : recent) {
        if (known.language == language && !identity.empty() && known.identity == identity &&
            !may_have_changed_since(file, known.since))
            return known.parsed;
    }
    const FileStamp since = stamp_of_now() - resolution;
    std::string text = text_or_nothing(file);
    for (Known& known : recent) {
        if (known.language == language && known.text == text) {
            known.identity = identity;
            known.since = since;
            return known.parsed;
        }
    }
    auto parsed = std::make_shared<const HostFile>(parse_host_file(text, *language));
    recent.push_front({language, std::move(text), parsed, identity, since});
    recent.resize(std::min(recent.size(), most_kept));
    return parsed;
}

bool holds_kernels(const fs::path& file) {
    if (host_language(file) == nullptr)
        return false;
    std::string text = text_or_nothing(file);
    if (is_utf16(text))
        std::erase(text, '\0');
    return may_hold_kernel(text) && std::ranges::any_of(read_host_file(file)->strings,
                                                        [](const HostString& each) { return !each.kernels.empty(); });
}

std::shared_ptr<const HostFile> require_host_file(const fs::path& file) {
    std::shared_ptr<const HostFile> host = read_host_file(file);
    if (!host->refusal.empty())
        throw InputError({file.string()}, host->refusal);
    return host;
}

std::string shown_text(std::string_view text) {
    std::string shown;
    std::size_t at = 0;
    for (const Hole& hole : holes_in(text)) {
        shown += text.substr(at, hole.begin - at);
        shown += hole.is_value() ? "{" + hole.name + "}" : "";
        at = hole.end;
    }
    return shown += text.substr(at);
}

} // namespace clport::embedded
