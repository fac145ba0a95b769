#pragma once

#include <string>
#include <string_view>

namespace clport {

/// 32 hexadecimal digits, the same on every machine.
std::string hash_of(std::string_view bytes);

} // namespace clport
