#pragma once

#include "model/device.hpp"

namespace clport {

/// One entry of a device worker's answer to "devices". Results hold the device, and never the other two.
struct OfferedDevice {
    Device device;
    Abilities abilities;
    Quirks quirks;
};

CLPORT_DECLARE_JSON(OfferedDevice);

} // namespace clport
