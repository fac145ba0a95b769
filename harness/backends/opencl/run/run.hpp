#pragma once

#include "model/json_fwd.hpp"
#include "platform/descriptor.hpp"

#include <span>

namespace clport {

/// The operation "run": from a DeviceScript, its shared memory and room for LastWords to a ScriptAnswer.
Json run_operation(const Json& body, std::span<const Descriptor> descriptors);

} // namespace clport
