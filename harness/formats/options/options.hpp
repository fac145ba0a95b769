#pragma once

#include "model/compilation.hpp"
#include "support/files.hpp"

namespace clport {

/// Splits at white space, as a shell would: quotes group, and a backslash escapes a quote or a space. Nothing is
/// expanded. Throws InputError at `place` for a quote that is not closed.
Strings split_command_line(std::string_view text, const Place& place = {});

/// Takes build options apart. Relative include folders start at `base`. Throws InputError at `place`.
Options parse_options(const Strings& arguments, const fs::path& base, const Place& place = {});

/// Adds `more` after `options`.
void append(Options& options, const Options& more);

} // namespace clport
