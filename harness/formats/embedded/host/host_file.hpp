#pragma once

// The strings of a host's source, as far as its expressions show them.

#include "formats/embedded/language.hpp"
#include "formats/embedded/mapped_text.hpp"
#include "support/text.hpp"

#include <map>
#include <memory>
#include <set>

namespace clport::embedded {

struct EmbeddedKernel {
    /// With "{...}" for a hole.
    std::string name;
    Origin origin;
    bool has_body = false;
};

struct HostString {
    MappedText text;
    /// The variable that holds it; may be empty.
    std::string variable;
    /// What "FILE#NAME" calls it, unique in the file. Only a string that holds code has one.
    std::string name;
    std::vector<EmbeddedKernel> kernels;
    /// It is only a part of another string of the file.
    bool is_part = false;
    /// It is a branch of a choice, or stands under an `if`.
    bool is_conditional = false;

    bool is_program() const { return !is_part && std::ranges::any_of(kernels, &EmbeddedKernel::has_body); }
};

struct HostFile {
    /// In the order in which they begin.
    std::vector<HostString> strings;
    std::map<std::string, std::size_t, std::less<>> by_name;
    /// By the name of a hole, the literals that the host may put in it.
    std::map<std::string, Strings> choices;
    /// Lists of short strings, which may name files.
    std::vector<std::pair<Strings, Origin>> lists;
    /// The arguments of calls that define something, as in `add_define(width)`.
    std::set<std::string> defined_names;
    /// Why the file is not read: it is past a limit, or UTF-16. One string then stands for all that it may hold.
    std::string refusal;

    /// By its name, or else by a kernel's. Null if there is none.
    const HostString* find(std::string_view name) const;
    /// The names of the strings that are programs.
    Strings program_names() const;
};

HostFile parse_host_file(std::string_view text, const Language& language);

/// Empty for a file that cannot be read or is no source of a host. Each thread keeps its last few.
std::shared_ptr<const HostFile> read_host_file(const fs::path& file);

/// Whether a string in the file holds a kernel. Most files are only glanced at.
bool holds_kernels(const fs::path& file);

/// Throws InputError for a file that has a refusal.
std::shared_ptr<const HostFile> require_host_file(const fs::path& file);

/// The text with "{name}" for each hole.
std::string shown_text(std::string_view text);

} // namespace clport::embedded
