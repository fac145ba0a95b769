#pragma once

#include <cstddef>
#include <cstdio>

namespace clport {

bool is_terminal(std::FILE* stream);

/// In columns; 80 where that is not known.
std::size_t terminal_width(std::FILE* stream);

} // namespace clport
