#pragma once

#include "model/program.hpp"
#include "protocol/compilation.hpp"

namespace clport {

/// Why `program` is not for `target`: a requirement or a language version that it lacks. Empty if it is for it.
std::string skip_reason(const Program& program, const Target& target);

/// `program` as `target` compiles it. Throws InputError for a file that cannot be read.
Compilation compile_for(const Program& program, const Target& target);

} // namespace clport
