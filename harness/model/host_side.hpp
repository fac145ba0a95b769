#pragma once

#include "support/text.hpp"

namespace clport {

/// What a program's structs are compared with.
struct HostSide {
    /// Absolute paths of headers or source files.
    Strings files;
};

} // namespace clport
