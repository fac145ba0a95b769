#pragma once

#include "support/error.hpp"
#include "support/text.hpp"

namespace clport {

/// Splits at white space, as a shell would: quotes group, and a backslash escapes a quote or a space. Nothing is
/// expanded. Throws InputError at `place` for a quote that is not closed.
Strings split_command_line(std::string_view text, const Place& place = {});

} // namespace clport
