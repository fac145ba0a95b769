#pragma once

#include "engine/settings.hpp"

namespace clport {

struct FoundDevices {
    /// Those that a selector matches.
    std::vector<Device> devices;
    std::vector<DriverProblem> problems;
    /// One sentence for each selector, and each driver from --icd, that gave no device.
    Strings absent;
};

/// Asks every driver, each in a worker of its own, and keeps the devices that the settings select.
FoundDevices find_devices(const Settings& settings);

} // namespace clport
