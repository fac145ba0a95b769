#pragma once

#include "support/error.hpp"
#include "support/text.hpp"

namespace clport {

/// What Oclgrind says of one work-item or group.
struct SimulatorReport {
    /// Empty where Oclgrind itself failed.
    std::string rule;
    std::string message;
    /// As Oclgrind names them.
    std::vector<Place> places;
};

/// The reports that a rule covers, in order.
std::vector<SimulatorReport> parse_oclgrind_log(std::string_view log);

} // namespace clport
