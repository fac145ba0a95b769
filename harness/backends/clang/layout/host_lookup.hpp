#pragma once

#include "backends/clang/parsing/parse.hpp"
#include "protocol/layout.hpp"

namespace clport {

/// C++ that, after a file, lets find_host_struct find those of the names that are template instances.
std::string instance_aliases(const std::vector<Strings>& wanted);

/// The complete type with the first of `names` that the file declares: at that very scope, or else in only one
/// namespace, class or function.
std::optional<FoundStruct> find_host_struct(const Parse& parse, const Strings& names);

} // namespace clport
