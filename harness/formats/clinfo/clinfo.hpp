#pragma once

#include "model/target.hpp"

namespace clport {

/// The devices in the output of clinfo, as people paste it: plain, raw, JSON or AMD's, among other text, cut short.
/// What the text lacks is unknown, identical devices count once, and a device whose name was cut off has none.
/// Never throws, whatever the text.
std::vector<Target> read_clinfo(std::string_view text);

} // namespace clport
