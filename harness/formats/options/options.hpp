#pragma once

#include "model/options.hpp"
#include "platform/files.hpp"
#include "support/command_line.hpp"

namespace clport {

/// Takes build options apart. Relative include folders start at `base`. Throws InputError at `place`.
Options parse_options(const Strings& arguments, const fs::path& base, const Place& place = {});

} // namespace clport
