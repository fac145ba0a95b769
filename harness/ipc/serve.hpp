#pragma once

#include "model/json_fwd.hpp"
#include "platform/descriptor.hpp"

#include <functional>
#include <map>
#include <span>
#include <string>

namespace clport {

/// Answers one request. An exception's message goes back as the answer's error.
using Operation = std::function<Json(const Json& body, std::span<const Descriptor> descriptors)>;

/// A worker's main loop. It exits when clport closes the channel, and runs no destructor, since drivers hang in theirs.
[[noreturn]] void serve(const std::map<std::string, Operation>& operations);

} // namespace clport
