#pragma once

#include "protocol/probe.hpp"

namespace clport {

ProbeAnswer probe(const Compilation& compilation);

} // namespace clport
