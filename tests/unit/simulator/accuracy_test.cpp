#include "backends/simulator/builtins/accuracy.hpp"
#include "backends/simulator/builtins/builtins.hpp"

#include <gtest/gtest.h>

namespace clport::simulator {
namespace {

double bound_of(const char* name, unsigned width, const MathRules& rules = {}) {
    return math_function(name, {real_type(width)}, rules).accuracy.ulp;
}

TEST(SimulatedAccuracy, TheEmbeddedProfileLoosensFloatsAndHalves) {
    const MathRules embedded{.is_embedded = true};
    EXPECT_EQ(bound_of("log1p", 32, embedded), 4);
    EXPECT_EQ(bound_of("degrees", 32, embedded), 2);
    EXPECT_EQ(bound_of("log1p", 64, embedded), 2);
    EXPECT_EQ(bound_of("exp", 16, embedded), 3);
    EXPECT_EQ(bound_of("sin", 16, embedded), 2);
    EXPECT_EQ(bound_of("pow", 16, embedded), 5);
}

TEST(SimulatedAccuracy, RelaxedMathLoosensOnlyFloats) {
    const MathRules relaxed{.is_relaxed = true};
    for (const char* name : {"atan2", "cbrt", "exp10", "expm1", "log1p", "rootn", "tan", "tanh"})
        EXPECT_EQ(bound_of(name, 32, relaxed), 8192) << name;
    EXPECT_EQ(bound_of("atan", 32, relaxed), 4096);
    EXPECT_EQ(bound_of("hypot", 32, relaxed), 4);
    EXPECT_EQ(bound_of("tanh", 64, relaxed), 5);
    EXPECT_EQ(bound_of("exp", 32, {.is_embedded = true, .is_relaxed = true}), 4);
}

TEST(SimulatedAccuracy, EachWidthHasItsOwnTable) {
    EXPECT_EQ(bound_of("sqrt", 16), 1.5);
    EXPECT_EQ(bound_of("sqrt", 32), 3);
    EXPECT_EQ(bound_of("sqrt", 64), 0);
    EXPECT_EQ(bound_of("tan", 16), 2.5);
    EXPECT_EQ(geometric_accuracy("length", real_type(16), 4).ulp, 2.25);
    EXPECT_EQ(geometric_accuracy("length", real_type(32), 4).ulp, 4.75);
    EXPECT_EQ(geometric_accuracy("length", real_type(64), 4).ulp, 9.5);
    EXPECT_EQ(geometric_accuracy("normalize", real_type(64), 2).ulp, 6.5);
}

} // namespace
} // namespace clport::simulator
