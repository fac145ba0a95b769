#pragma once

// How accurate each built-in function must be, from the tables of "Relative Error as ULPs" in OpenCL C.

#include "backends/simulator/code/emitter.hpp"

namespace clport::simulator {

/// `name` may start with "native_" or "half_". `ulp` is the function's bound for a float in the full profile.
Accuracy math_accuracy(std::string_view name, double ulp, Type type, const MathRules& rules);
/// Of length, distance, normalize and their "fast_" forms, on vectors of `count` components.
Accuracy geometric_accuracy(std::string_view name, Type type, std::size_t count);

} // namespace clport::simulator
