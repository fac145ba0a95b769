#include "values/scalar.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace clport {
namespace {

static_assert(std::endian::native == std::endian::little);

struct FloatFormat {
    Number epsilon;
    Number smallest_normal;
};

FloatFormat format_of(Scalar scalar) {
    if (scalar.size == 2)
        return {0x1p-10L, 0x1p-14L};
    return scalar.size == 4 ? FloatFormat{0x1p-23L, 0x1p-126L} : FloatFormat{0x1p-52L, 0x1p-1022L};
}

template <class T>
T read(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void write(T value, std::byte* to) {
    std::memcpy(to, &value, sizeof value);
}

double from_half(std::uint16_t bits) {
    const int exponent = bits >> 10 & 0x1F;
    const int fraction = bits & 0x3FF;
    double magnitude = fraction == 0 ? INFINITY : NAN;
    if (exponent != 0x1F)
        magnitude = std::ldexp(exponent == 0 ? fraction : fraction + 0x400, std::max(exponent, 1) - 25);
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::uint16_t to_half(Number value) {
    const Number magnitude = std::abs(value);
    int bits = std::isnan(value) ? 0x7E00 : 0x7C00;
    if (magnitude < 65520) {
        // A fraction that rounds up to 2 carries into the exponent by itself.
        const int exponent = std::max(std::ilogb(magnitude), -14);
        bits = ((exponent + 14) << 10) + static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    }
    return static_cast<std::uint16_t>(std::signbit(value) ? bits | 0x8000 : bits);
}

} // namespace

std::uint64_t wrapped(Number value) {
    if (!std::isfinite(value))
        return 0;
    const Number magnitude = std::abs(value);
    const auto bits = static_cast<std::uint64_t>(magnitude < 0x1p64L ? magnitude : std::fmod(magnitude, 0x1p64L));
    return value < 0 ? 0 - bits : bits;
}

std::string name_of(Scalar scalar) {
    if (is_floating(scalar))
        return scalar.size == 2 ? "half" : scalar.size == 4 ? "float" : "double";
    const char* name = scalar.size == 1 ? "char" : scalar.size == 2 ? "short" : scalar.size == 4 ? "int" : "long";
    return std::string(scalar.kind == ScalarKind::unsigned_integer ? "u" : "") + name;
}

Number load(Scalar scalar, const std::byte* from) {
    if (is_floating(scalar)) {
        if (scalar.size == 4)
            return read<float>(from);
        if (scalar.size == 2)
            return from_half(read<std::uint16_t>(from));
        return scalar.size == 8 ? read<double>(from) : read<long double>(from);
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, from, scalar.size);
    if (scalar.kind == ScalarKind::unsigned_integer)
        return static_cast<Number>(bits);
    const std::size_t unused = 64 - 8 * scalar.size;
    return static_cast<Number>(static_cast<std::int64_t>(bits << unused) >> unused);
}

void store(Scalar scalar, Number value, std::byte* to) {
    if (!is_floating(scalar)) {
        const std::uint64_t bits = wrapped(value);
        std::memcpy(to, &bits, scalar.size);
    } else if (scalar.size == 4) {
        write(static_cast<float>(value), to);
    } else if (scalar.size == 2) {
        write(to_half(value), to);
    } else {
        write(static_cast<double>(value), to);
    }
}

Number rounded(Scalar scalar, Number value) {
    std::array<std::byte, sizeof(Number)> bytes{};
    store(scalar, value, bytes.data());
    return load(scalar, bytes.data());
}

bool fits(Scalar scalar, Number value) {
    const Number kept = rounded(scalar, value);
    return is_floating(scalar) ? std::isfinite(kept) == std::isfinite(value) : kept == value;
}

Number smallest_normal(Scalar scalar) {
    return format_of(scalar).smallest_normal;
}

Number ulp_at(Scalar scalar, Number reference) {
    if (!is_floating(scalar))
        return 1;
    const FloatFormat format = format_of(scalar);
    // The bits of a double give the exponent many times faster than frexp does for a long double.
    const Number magnitude = std::abs(reference);
    const double near = std::min(static_cast<double>(magnitude), std::numeric_limits<double>::max());
    const std::uint64_t biased = std::bit_cast<std::uint64_t>(near) >> 52;
    const Number power = std::bit_cast<double>(biased << 52);
    return std::max(magnitude > power ? power : power / 2, format.smallest_normal) * format.epsilon;
}

std::string number_text(Scalar scalar, Number value) {
    if (std::isnan(value))
        return "nan";
    const bool is_exact = rounded(scalar, value) == value;
    if (is_floating(scalar) && scalar.size < 8)
        return is_exact ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(static_cast<double>(value));
    if (is_floating(scalar) ? is_exact : value != std::trunc(value))
        return fmt::to_string(static_cast<double>(value));
    return fmt::format("{:.20g}", value);
}

} // namespace clport
