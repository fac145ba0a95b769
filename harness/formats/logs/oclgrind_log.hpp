#pragma once

#include "support/error.hpp"
#include "support/text.hpp"

#include <cstdint>
#include <optional>

namespace clport {

/// What Oclgrind says of one work-item or group.
struct SimulatorReport {
    /// Empty where Oclgrind itself failed.
    std::string rule;
    std::string message;
    /// As Oclgrind names them.
    std::vector<Place> places;
    /// Of the last byte of a write that left its global buffer, or of the first where that lies before the start.
    std::optional<std::int64_t> stray_write;
};

/// In order.
std::vector<SimulatorReport> parse_oclgrind_log(std::string_view log);

/// Whether Oclgrind has stopped reporting, at OCLGRIND_MAX_ERRORS.
bool has_reached_cap(std::string_view log);

} // namespace clport
