#pragma once

#include "model/source.hpp"
#include "model/target.hpp"

namespace clport {

/// Build options, taken apart, because no quoting of -I or -D suits every driver.
struct Options {
    /// Absolute folders, in order.
    Strings include;
    /// "-DNAME", "-DNAME=VALUE" or "-UNAME", in order and unquoted.
    Strings macros;
    /// All others. They are the user's text: only an allow-list may reach Clang.
    Strings flags;
};

/// The version that -cl-std names, such as "2.0"; empty if none does.
std::string named_language(const Options& options);

/// One program as one target compiles it.
struct Compilation {
    Source source;
    /// With the `when` blocks that match, and the sources' own folders last on the include path.
    Options options;
    Target target;
    /// The program's `requires`, all of which the target meets or may meet.
    Strings requirements;
};

CLPORT_DECLARE_JSON(Options);
CLPORT_DECLARE_JSON(Compilation);

} // namespace clport
