#pragma once

#include "protocol/layout.hpp"

#include <optional>

namespace clport {

enum class HostLanguage { c, cpp };

/// What is kept of the flags with which the host compiles a file.
struct HostFlags {
    /// Folders and macros.
    Options options;
    /// Searched after the standard headers, of which a kernel's folders may hold versions for the device.
    Strings last_folders;
    Strings forced_includes;
    /// Flags of `clang -cc1` from the allow-list.
    Strings arguments;
    /// What -x or -std says.
    std::optional<HostLanguage> language;
    std::string standard;
};

/// The flags of the question's file in a compile_commands.json, then the question's own. Throws InputError for a
/// database that cannot be read.
HostFlags host_flags(const HostQuestion& question, Dependencies& dependencies);

} // namespace clport
