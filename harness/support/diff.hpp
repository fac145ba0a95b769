#pragma once

#include <string>
#include <string_view>

namespace clport {

/// A unified diff, as `patch -p1` and `git apply` take it, between two texts with the same number of lines.
std::string line_diff(const std::string& name, std::string_view before, std::string_view after);

} // namespace clport
