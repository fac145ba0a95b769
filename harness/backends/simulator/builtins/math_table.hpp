#pragma once

// The math and common functions, each computed in a type that is wider than its result.

#include "backends/simulator/code/operation.hpp"

namespace clport::simulator {

struct MathFunction {
    /// The specification's bound for a float in the full profile; 0 where the result is exact or correctly rounded.
    double ulp = 0;
    double (*narrow)(double, double, double) = nullptr;
    Wide (*wide)(Wide, Wide, Wide) = nullptr;
};

/// Null for a name that is none. What a function returns through a pointer is the function with "&" before its name.
const MathFunction* find_math_function(std::string_view name);

} // namespace clport::simulator
