#include "model/device_build.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON(DeviceBuild, device, text, options)
CLPORT_DEFINE_JSON(BuildAnswer, error, log, kernels)

} // namespace clport
