#pragma once

#include "protocol/layout.hpp"

namespace clport {

/// A header for both sides that declares the kernel's struct, and those in it, so that every ABI and device agrees.
std::string suggest_declarations(const Layout& device);

} // namespace clport
