#include "protocol/offered_device.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON(OfferedDevice, device, abilities, quirks)

} // namespace clport
