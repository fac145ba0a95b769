#include "backends/simulator/builtins/math_table.hpp"

#include <climits>
#include <cmath>
#include <map>
#include <numbers>

namespace clport::simulator {
namespace {

template <class T>
constexpr T pi = std::numbers::pi_v<T>;

/// The argument is reduced exactly before it meets pi.
template <class T>
T sine_of_half_turns(T x) {
    T turns = std::remainder(x, T{2});
    if (std::abs(turns) > T{0.5})
        turns = std::copysign(T{1}, turns) - turns;
    return turns == 0 ? std::copysign(T{0}, x) : std::sin(pi<T> * turns);
}

template <class T>
T cosine_of_half_turns(T x) {
    return std::sin(pi<T> * (T{0.5} - std::abs(std::remainder(x, T{2}))));
}

template <class T>
T power_of_positive(T x, T y) {
    const bool is_indeterminate = ((x == 0 || std::isinf(x)) && y == 0) || (x == 1 && std::isinf(y));
    return x < 0 || is_indeterminate || std::isnan(x) || std::isnan(y) ? T{NAN} : std::pow(std::abs(x), y);
}

template <class T>
T nth_root(T x, T n) {
    const bool is_odd = std::fmod(n, T{2}) != 0;
    if (n == 0 || (x < 0 && !is_odd))
        return NAN;
    const T root = std::pow(std::abs(x), 1 / n);
    return is_odd ? std::copysign(root, x) : root;
}

/// OpenCL asks for seven bits of it, and C gives three.
template <class T>
T quotient_bits(T x, T y) {
    if (!std::isfinite(x) || std::isnan(y) || y == 0)
        return 0;
    const Wide reduced = std::fmod(Wide{std::abs(x)}, Wide{128} * std::abs(y));
    const Wide quotient = std::round((reduced - std::remainder(reduced, Wide{std::abs(y)})) / std::abs(y));
    return static_cast<T>(std::fmod(quotient, 128)) * (std::signbit(x) == std::signbit(y) ? 1 : -1);
}

template <class T>
T sign_of_gamma(T x) {
    if (x > 0 || !std::isfinite(x))
        return 1;
    return x == std::floor(x) ? 0 : std::fmod(std::floor(x), T{2}) == 0 ? 1 : -1;
}

template <class T>
T smooth_step(T low, T high, T x) {
    const T t = std::fmin(std::fmax((x - low) / (high - low), T{0}), T{1});
    return t * t * (3 - 2 * t);
}

/// Of the result of frexp.
template <class T>
int binary_exponent(T x) {
    return x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1;
}

template <class Function>
MathFunction in_both_widths(double ulp, Function function) {
    return {ulp, function, function};
}

} // namespace

#define CLPORT_MATH(name, ulp, expression)                                                                             \
    {                                                                                                                  \
        name, in_both_widths(ulp,                                                                                      \
                             []<class T>(T x, [[maybe_unused]] T y, [[maybe_unused]] T z) -> T { return expression; }) \
    }
#define CLPORT_C_MATH(name, ulp) CLPORT_MATH(#name, ulp, std::name(x))

const MathFunction* find_math_function(std::string_view name) {
    static const std::map<std::string_view, MathFunction> functions{
        CLPORT_C_MATH(acos, 4),
        CLPORT_C_MATH(acosh, 4),
        CLPORT_MATH("acospi", 5, std::acos(x) / pi<T>),
        CLPORT_C_MATH(asin, 4),
        CLPORT_C_MATH(asinh, 4),
        CLPORT_MATH("asinpi", 5, std::asin(x) / pi<T>),
        CLPORT_C_MATH(atan, 5),
        CLPORT_MATH("atan2", 6, std::atan2(x, y)),
        CLPORT_MATH("atan2pi", 6, std::atan2(x, y) / pi<T>),
        CLPORT_C_MATH(atanh, 5),
        CLPORT_MATH("atanpi", 5, std::atan(x) / pi<T>),
        CLPORT_C_MATH(cbrt, 2),
        CLPORT_C_MATH(ceil, 0),
        CLPORT_MATH("clamp", 0, std::fmin(std::fmax(x, y), z)),
        CLPORT_C_MATH(cos, 4),
        CLPORT_C_MATH(cosh, 4),
        CLPORT_MATH("cospi", 4, cosine_of_half_turns(x)),
        CLPORT_MATH("degrees", 2, x * (180 / pi<T>)),
        CLPORT_MATH("divide", 2.5, x / y),
        CLPORT_C_MATH(erf, 16),
        CLPORT_C_MATH(erfc, 16),
        CLPORT_C_MATH(exp, 3),
        CLPORT_MATH("exp10", 3, std::pow(T{10}, x)),
        CLPORT_C_MATH(exp2, 3),
        CLPORT_C_MATH(expm1, 3),
        CLPORT_MATH("fdim", 0, std::fdim(x, y)),
        CLPORT_C_MATH(floor, 0),
        CLPORT_MATH("fmax", 0, std::isnan(x) || x < y ? y : x),
        CLPORT_MATH("fmin", 0, std::isnan(x) || y < x ? y : x),
        CLPORT_MATH("fmod", 0, std::fmod(x, y)),
        CLPORT_MATH("fract", 0, std::isinf(x) || x == 0 ? std::copysign(T{0}, x) : x - std::floor(x)),
        CLPORT_MATH("&fract", 0, std::floor(x)),
        CLPORT_MATH("frexp", 0, std::ldexp(x, -binary_exponent(x))),
        CLPORT_MATH("&frexp", 0, binary_exponent(x)),
        CLPORT_MATH("hypot", 4, std::hypot(x, y)),
        CLPORT_MATH("ilogb", 0,
                    x == 0             ? INT_MIN
                    : std::isfinite(x) ? std::ilogb(x)
                                       : INT_MAX),
        CLPORT_MATH("ldexp", 0, std::ldexp(x, static_cast<int>(y))),
        // The specification gives lgamma no bound. This is that of tgamma.
        CLPORT_C_MATH(lgamma, 16),
        CLPORT_MATH("lgamma_r", 16, std::lgamma(x)),
        CLPORT_MATH("&lgamma_r", 0, sign_of_gamma(x)),
        CLPORT_C_MATH(log, 3),
        CLPORT_C_MATH(log10, 3),
        CLPORT_C_MATH(log1p, 2),
        CLPORT_C_MATH(log2, 3),
        CLPORT_C_MATH(logb, 0),
        CLPORT_MATH("max", 0, std::isnan(x) || x < y ? y : x),
        CLPORT_MATH("maxmag", 0,
                    std::abs(x) > std::abs(y)   ? x
                    : std::abs(y) > std::abs(x) ? y
                                                : std::fmax(x, y)),
        CLPORT_MATH("min", 0, std::isnan(x) || y < x ? y : x),
        CLPORT_MATH("minmag", 0,
                    std::abs(x) < std::abs(y)   ? x
                    : std::abs(y) < std::abs(x) ? y
                                                : std::fmin(x, y)),
        CLPORT_MATH("modf", 0, std::copysign(std::isinf(x) ? T{0} : x - std::trunc(x), x)),
        CLPORT_MATH("&modf", 0, std::trunc(x)),
        CLPORT_MATH("pow", 16, std::pow(x, y)),
        CLPORT_MATH("pown", 16, std::pow(x, y)),
        CLPORT_MATH("powr", 16, power_of_positive(x, y)),
        CLPORT_MATH("radians", 2, (x * (pi<T> / 180))),
        CLPORT_MATH("recip", 2.5, 1 / x),
        CLPORT_MATH("remainder", 0, std::remainder(x, y)),
        CLPORT_MATH("remquo", 0, std::remainder(x, y)),
        CLPORT_MATH("&remquo", 0, quotient_bits(x, y)),
        CLPORT_C_MATH(rint, 0),
        CLPORT_MATH("rootn", 16, nth_root(x, y)),
        CLPORT_C_MATH(round, 0),
        CLPORT_MATH("rsqrt", 2, 1 / std::sqrt(x)),
        CLPORT_MATH("sign", 0,
                    std::isnan(x) ? 0
                    : x == 0      ? x
                                  : std::copysign(T{1}, x)),
        CLPORT_C_MATH(sin, 4),
        CLPORT_MATH("sincos", 4, std::sin(x)),
        CLPORT_MATH("&sincos", 4, std::cos(x)),
        CLPORT_C_MATH(sinh, 4),
        CLPORT_MATH("sinpi", 4, sine_of_half_turns(x)),
        CLPORT_MATH("smoothstep", 0, smooth_step(x, y, z)),
        CLPORT_C_MATH(sqrt, 3),
        CLPORT_MATH("step", 0, y < x ? 0 : 1),
        CLPORT_C_MATH(tan, 5),
        CLPORT_C_MATH(tanh, 5),
        CLPORT_MATH("tanpi", 6, sine_of_half_turns(x) / cosine_of_half_turns(x)),
        CLPORT_C_MATH(tgamma, 16),
        CLPORT_C_MATH(trunc, 0),
    };
    const auto found = functions.find(name);
    return found == functions.end() ? nullptr : &found->second;
}

#undef CLPORT_C_MATH
#undef CLPORT_MATH

} // namespace clport::simulator
