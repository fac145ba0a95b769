#pragma once

#include "capture/format/capture.hpp"

namespace clport {

/// An application's build options as words. Where a quote is not closed, it is text.
Strings option_words(const std::string& options);

/// Fills a unit's `headers` and `include` from its source, options and embedded headers, as a driver that works in
/// `folder` would find them. Conditions are not evaluated, since another target may take another branch.
void capture_headers(CapturedUnit& unit, const fs::path& folder);

/// The name and the text of the macro that a line defines; an empty name for other lines.
std::pair<std::string, std::string> defined_macro(std::string_view line);

} // namespace clport
