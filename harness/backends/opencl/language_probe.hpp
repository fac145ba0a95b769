#pragma once

#include "model/device.hpp"

namespace clport {

/// `device.target`, corrected by what the device's compiler really defines. Throws if it cannot build at all.
Target probe_language(const Device& device);

} // namespace clport
