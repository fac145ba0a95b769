#pragma once

#include <cstddef>
#include <span>

namespace clport {

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

} // namespace clport
