#include "analysed.hpp"
#include "backends/clang/flow/trace/tracer.hpp"

namespace clport::flow {
namespace {

Analysed with_tile(const std::string& body) {
    return Analysed("kernel void k(global int *x) { local int t[8]; int l = get_local_id(0);\n" + body + "}");
}

/// The sites of its races die with the program.
Observations trace(Analysed&& program, std::int64_t size = 8, std::int64_t budget = 10'000) {
    return Tracer(program.functions(), {{size, 1, 1}}, budget).run(program.kernel());
}

TEST(Tracer, NamesTheElementAndBothWorkItems) {
    Analysed program = with_tile("t[l] = x[l];\nif (l == 2) x[0] = t[5];");
    const Observations seen = Tracer(program.functions(), {{8, 1, 1}}, 1000).run(program.kernel());
    ASSERT_EQ(seen.races.size(), 1);
    const Race& race = seen.races.front();
    EXPECT_EQ(race.offset, 20);
    EXPECT_EQ(std::pair(race.earlier.item, program.line_of(*race.earlier.site)), std::pair(5, 2));
    EXPECT_EQ(std::pair(race.later.item, program.line_of(*race.later.site)), std::pair(2, 3));
}

TEST(Tracer, OnlyALocalBarrierEndsAnInterval) {
    EXPECT_EQ(trace(with_tile("t[l] = l; barrier(CLK_LOCAL_MEM_FENCE); x[l] = t[7 - l];")).races.size(), 0);
    EXPECT_EQ(trace(with_tile("t[l] = l; barrier(CLK_GLOBAL_MEM_FENCE); x[l] = t[7 - l];")).races.size(), 1);
}

TEST(Tracer, WritesOfOneValueAndTwoDataDependentAccessesDoNotRace) {
    EXPECT_EQ(trace(with_tile("t[0] = x[0];")).races.size(), 0);
    EXPECT_EQ(trace(with_tile("if (x[l] == 1) t[0] = l;")).races.size(), 0);
    EXPECT_EQ(trace(with_tile("t[0] = l;")).races.size(), 1);
}

TEST(Tracer, SeesThatASizeDoesNotSuit) {
    const std::string body = "t[l] = l; barrier(CLK_LOCAL_MEM_FENCE); x[l] = t[7 - l];";
    EXPECT_TRUE(trace(with_tile(body), 16).leaves_array);
    EXPECT_TRUE(trace(with_tile(body), 4).reads_unwritten);
}

TEST(Tracer, FastForwardsToTheExactEndOfALoop) {
    const Observations seen = trace(with_tile("int i = 0, j = 3; for (; i < 1000001; i += 2) { barrier(1); j++; }\n"
                                              "t[l] = l; if (l == 0 && i == 1000002) x[0] = t[j - 500000];"));
    ASSERT_EQ(seen.races.size(), 1);
    EXPECT_EQ(seen.races.front().offset, 16);
    EXPECT_EQ(seen.gap, "");
}

TEST(Tracer, SaysWhenItsBudgetRunsOut) {
    EXPECT_THAT(trace(with_tile("t[l] = l; x[l] = t[7 - l];"), 8, 5).gap, testing::HasSubstr("limit of steps"));
}

} // namespace
} // namespace clport::flow
