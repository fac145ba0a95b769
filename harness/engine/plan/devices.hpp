#pragma once

#include "engine/request.hpp"

namespace clport {

struct FoundDevices {
    /// Those that a selector matches.
    std::vector<Device> devices;
    std::vector<DriverProblem> problems;
    /// One sentence for each selector, and each driver from --icd, that gave no device.
    Strings absent;
};

/// Whether a selector, in lower case, matches `device`, which is one of `all`.
bool selects(const std::string& selector, const Device& device, const std::vector<Device>& all);

/// Asks every driver, each in a worker of its own, and keeps the devices that a selector matches; all for no selector.
FoundDevices find_devices(const Strings& selectors, Request& request);

} // namespace clport
