#pragma once

#include <cstddef>
#include <cstdint>

namespace clport {

/// The processors that this process may use, which in a container are fewer than the machine's.
std::size_t processors();

/// In bytes.
std::uint64_t installed_memory();
std::size_t page_size();

} // namespace clport
