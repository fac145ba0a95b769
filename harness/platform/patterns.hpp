#pragma once

#include <string>

namespace clport {

/// Whether a shell pattern, with `*`, `?` and `[]`, matches the whole of `name`. Only a dot matches a leading dot.
bool matches_wildcards(const std::string& pattern, const std::string& name);

/// Whether a POSIX extended regular expression matches a part of `text`. Throws std::runtime_error for a malformed one.
bool matches_regex(const std::string& pattern, const std::string& text);

} // namespace clport
