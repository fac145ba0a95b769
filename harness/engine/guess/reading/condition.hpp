#pragma once

#include "engine/guess/reading/unit.hpp"

#include <functional>
#include <optional>
#include <span>

namespace clport::guess {

/// Gives a macro's body, or nothing for a name that is not defined.
using MacroFinder = std::function<std::optional<std::span<const Token>>(std::string_view name)>;

/// Whether the condition of an #if, #ifdef, #elif or #else holds. Every name that it rests on is looked up. A call
/// counts as 0. This only steers the search: Clang has the last word.
bool holds(const Directive& branch, const MacroFinder& find);

/// Of an integer literal; 0 for other text.
long long integer_value(std::string_view literal);

} // namespace clport::guess
