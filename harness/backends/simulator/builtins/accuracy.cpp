#include "backends/simulator/builtins/accuracy.hpp"

#include "backends/simulator/builtins/builtins.hpp"
#include "support/text.hpp"

namespace clport::simulator {
namespace {

using Shape = Accuracy::Shape;

/// For -cl-unsafe-math-optimizations. Where the table also allows a formula, the bound is that of other forms.
Accuracy relaxed_accuracy(std::string_view name, double usual_ulp) {
    if (is_among(name, "sin cos sincos sinpi cospi"))
        return {usual_ulp, 0x1p-11};
    if (name == "tan")
        return {.ulp = 8192, .absolute = 0x1p-11, .shape = Shape::tangent};
    if (is_among(name, "log log2 log10"))
        return {.ulp = usual_ulp, .absolute = 0x1p-21, .shape = Shape::logarithm};
    if (is_among(name, "exp exp2"))
        return {.ulp = usual_ulp, .ulp_growth = 2};
    if (is_among(name, "acos asin atan"))
        return {4096};
    const bool is_coarse = is_among(name, "acosh acospi asinh asinpi atan2 atan2pi atanh atanpi cbrt cosh exp10 expm1 "
                                          "log1p pow pown powr rootn sinh tanh tanpi");
    return {is_coarse ? 8192 : usual_ulp};
}

/// The specification leaves these open. They are given 11 bits, which is what it asks of relaxed sines and cosines,
/// and those reduce their argument in single precision.
Accuracy native_accuracy(std::string_view name) {
    Accuracy accuracy{.ulp = 4096, .is_assumed = true};
    if (is_among(name, "sin cos tan")) {
        accuracy.absolute = 0x1p-11;
        accuracy.absolute_growth = 0x1p-22;
        accuracy.shape = name == "tan" ? Shape::tangent : Shape::plain;
    } else if (name.starts_with("log")) {
        accuracy.absolute = 0x1p-21;
    }
    return accuracy;
}

double ulp_of_half(std::string_view name, bool is_embedded) {
    if (name.ends_with("sqrt"))
        return name == "sqrt" ? 1.5 : 1;
    if (is_among(name, "erf erfc lgamma lgamma_r tgamma"))
        return 4;
    if (is_among(name, "pow pown powr rootn"))
        return is_embedded ? 5 : 4;
    if (is_embedded && !is_among(name, "cbrt cos cospi degrees radians sin sincos sinpi"))
        return 3;
    return name == "tan" ? 2.5 : 2;
}

Accuracy accuracy_of_float(std::string_view name, double ulp, const MathRules& rules) {
    if (name == "sqrt" && rules.rounds_divide_and_sqrt)
        return {};
    if (rules.is_embedded && !is_among(name, "degrees radians"))
        ulp = std::max(ulp, 4.0);
    return rules.is_relaxed ? relaxed_accuracy(name, ulp) : Accuracy{ulp};
}

} // namespace

Accuracy math_accuracy(std::string_view name, double ulp, Type type, const MathRules& rules) {
    if (take_prefix(name, "native_"))
        return native_accuracy(name);
    if (take_prefix(name, "half_")) {
        const Accuracy relaxed = rules.is_relaxed ? relaxed_accuracy(name, 0) : Accuracy{};
        return {.ulp = 8192, .absolute = relaxed.absolute, .shape = relaxed.shape};
    }
    if (name == "smoothstep")
        return {.absolute = type.bits == 16 ? 0x1p-10 : 1e-5, .is_assumed = type.bits != 32 || rules.is_embedded};
    if (ulp == 0 || (name == "sqrt" && type.bits == 64))
        return {};
    Accuracy accuracy = type.bits == 32   ? accuracy_of_float(name, ulp, rules)
                        : type.bits == 16 ? Accuracy{ulp_of_half(name, rules.is_embedded)}
                                          : Accuracy{ulp};
    accuracy.is_assumed = name.starts_with("lgamma");
    return accuracy;
}

Accuracy geometric_accuracy(std::string_view name, Type type, std::size_t count) {
    const auto n = static_cast<double>(count);
    const bool is_fast = take_prefix(name, "fast_");
    const auto choose = [&](double length, double distance, double normalize) {
        return Accuracy{name == "length" ? length : name == "distance" ? distance : normalize};
    };
    if (is_fast)
        return choose(8191.5 + n, 8191.5 + 2 * n, 8192 + n);
    if (type.bits == 16)
        return choose(0.25 + n / 2, 2 * n, 1 + n);
    return type.bits == 32 ? choose(2.75 + n / 2, 2.5 + 2 * n, 2 + n) : choose(5.5 + n, 5.5 + 2 * n, 4.5 + n);
}

} // namespace clport::simulator
