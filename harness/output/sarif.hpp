#pragma once

#include "output/entries.hpp"

namespace clport {

/// SARIF 2.1.0 with one result for each open finding, within the limits of GitHub's code scanning.
std::string sarif_log(const Results& results, const std::vector<Entry>& entries);

} // namespace clport
