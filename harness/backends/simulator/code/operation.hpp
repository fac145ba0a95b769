#pragma once

// A function of up to three scalars: floating arithmetic, a conversion, or one lane of a built-in function.

#include "backends/simulator/code/types.hpp"

#include <array>
#include <string>

namespace clport::simulator {

/// Holds every 64-bit integer exactly, and is wider than a double.
using Wide = long double;

enum class Rounding : std::uint8_t { nearest, toward_zero, up, down };

/// How far a device's result may be from the exact one: the larger of the two bounds.
struct Accuracy {
    enum class Shape : std::uint8_t {
        plain,
        /// The absolute bound is that of a sine and a cosine, and the result is their quotient.
        tangent,
        /// The absolute bound holds only for an operand from 0.5 to 2.
        logarithm
    };

    double ulp = 0;
    double absolute = 0;
    /// Each is added to its bound once for every unit of the first operand's magnitude.
    double ulp_growth = 0;
    double absolute_growth = 0;
    Shape shape = Shape::plain;
    /// The specification gives none, and these are the simulator's own.
    bool is_assumed = false;
};

/// One use of an Operation.
struct Evaluation {
    std::array<Bits, 3> operands{};
    /// The result before it was rounded. Set wherever the operation has an Accuracy.
    Wide exact = 0;
    /// Set where the result is undefined, to the reason.
    const char* fault = nullptr;
    /// The result is undefined only on paper: devices carry on with the same formula.
    bool is_mild = false;
};

struct Operation {
    /// As the user wrote it, such as "sin" or "/".
    std::string name;
    Bits (*compute)(const Operation&, Evaluation&) = nullptr;
    Type result;
    std::vector<Type> operands;
    /// What these mean is up to `compute`.
    int mode = 0;
    double (*narrow)(double, double, double) = nullptr;
    Wide (*wide)(Wide, Wide, Wide) = nullptr;
    Accuracy accuracy;
    /// No device flushes its denormals.
    bool keeps_denormals = false;
};

/// A half or a float, or a double, exactly.
double real_value(Bits bits, unsigned width);
/// Any integer or floating value, exactly.
Wide wide_value(Bits bits, Type type);

Bits real_bits(double value, unsigned width);
Bits real_bits(Wide value, unsigned width, Rounding rounding = Rounding::nearest);

/// Such as "uint".
std::string type_name(Type type);
std::string value_text(Bits bits, Type type);

/// `symbol` is one of "+-*/".
Operation arithmetic(char symbol, Type type);
/// a * b + c with one rounding.
Operation fused_multiply_add(Type type, bool negates_product = false, bool negates_addend = false);
/// Of floating values. Bits 0 to 3 of `relations` accept equal, greater, less and unordered, as in LLVM.
Operation comparison(unsigned relations, Type type);
/// `symbol` is "/" or "%".
Operation integer_division(char symbol, Type type);
/// One of "+-*", on signed integers that are first widened.
Operation widened_arithmetic(char symbol, Type from, Type to);
Operation conversion(Type from, Type to, Rounding rounding, bool saturates = false);

/// The bit of a comparison's `relations` that holds.
template <class Real>
unsigned relation_between(Real a, Real b) {
    return a == b ? 0 : a > b ? 1 : a < b ? 2 : 3;
}

} // namespace clport::simulator
