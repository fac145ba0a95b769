#include "backends/simulator/code/operation.hpp"

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>

namespace clport::simulator {
namespace {

/// The simulator rounds by stepping from the nearest value, which is many times quicker than APFloat.
TEST(SimulatedNumbers, RoundAsApFloatDoes) {
    using Mode = llvm::RoundingMode;
    const std::array modes{Mode::NearestTiesToEven, Mode::TowardZero, Mode::TowardPositive, Mode::TowardNegative};
    for (Bits seed = 0; seed < 20'000; ++seed) {
        // Exponents reach past both ends of the narrow type, and few digits make ties.
        const unsigned width = seed % 2 == 0 ? 16 : 32;
        const Bits reach = width == 16 ? 28 : 155;
        const Bits exponent = 1023 - reach + scattered(~seed) % (2 * reach);
        const Bits bits = (scattered(seed) & ~(low_bits(11) << 52) & ~low_bits(1 + seed % 51)) | exponent << 52;
        const double value = real_value(bits, 64);
        for (std::size_t mode = 0; mode < modes.size(); ++mode) {
            llvm::APFloat expected(value);
            bool is_inexact = false;
            expected.convert(width == 16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle(), modes[mode],
                             &is_inexact);
            ASSERT_EQ(real_bits(Wide{value}, width, static_cast<Rounding>(mode)),
                      expected.bitcastToAPInt().getZExtValue())
                << value << " to " << width << " bits, in mode " << mode;
        }
    }
}

TEST(SimulatedNumbers, AConversionIsUndefinedOnlyWhereTheTruncatedValueDoesNotFit) {
    const auto is_undefined = [](double value, Type to) {
        const Operation cast = conversion(real_type(64), to, Rounding::toward_zero);
        Evaluation use{{real_bits(value, 64)}};
        cast.compute(cast, use);
        return use.fault != nullptr;
    };
    EXPECT_FALSE(is_undefined(-0.99, unsigned_type(32)));
    EXPECT_TRUE(is_undefined(-1, unsigned_type(32)));
    EXPECT_FALSE(is_undefined(127.9, signed_type(8)));
    EXPECT_TRUE(is_undefined(128, signed_type(8)));
    EXPECT_FALSE(is_undefined(-0x1p63, signed_type(64)));
    EXPECT_TRUE(is_undefined(0x1p63, signed_type(64)));
    EXPECT_TRUE(is_undefined(0x1p64, unsigned_type(64)));
}

} // namespace
} // namespace clport::simulator
