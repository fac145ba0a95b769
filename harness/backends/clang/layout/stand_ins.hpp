#pragma once

#include <map>
#include <string>

namespace clport {

/// Includes every stand-in, for a file that counts on the headers before it to declare these types.
inline constexpr const char* all_stand_ins_header = "clport_all.h";

/// Headers by name that are right on every host ABI: the fixed-width integers, std::array and OpenCL's host types. This
/// machine's own would be silently wrong for a foreign ABI.
const std::map<std::string, std::string>& stand_in_headers();

} // namespace clport
