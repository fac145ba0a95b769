#pragma once

#include "protocol/offered_device.hpp"

namespace clport {

/// The devices that the loaded driver reports, without ids, and with the library's real file as their
/// driver. Throws, with the cause, where there are none.
std::vector<OfferedDevice> describe_devices(const std::string& library);

/// The path of the ICD loader in this process.
std::string loader_path();

} // namespace clport
