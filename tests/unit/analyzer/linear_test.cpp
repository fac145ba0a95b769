#include "analysed.hpp"
#include "backends/clang/flow/memory/linear.hpp"

namespace clport::flow {
namespace {

const int first_source = 0;
const int second_source = 0;

Linear counting(const int& source, std::int64_t count) {
    return Linear(Linear::Term{&source, 1, true, count});
}

TEST(Linear, TermsOfOneSourceCancelAndUnknownsDoNot) {
    const Linear i = counting(first_source, 8);
    EXPECT_EQ((i * 2 + Linear(5) + i * -2).constant(), 5);
    EXPECT_EQ((Linear::unknown() + Linear::unknown() * -1).constant(), std::nullopt);
}

TEST(Linear, RangeFollowsTheSignsAndIsLostUnderAGuard) {
    const Linear index = counting(first_source, 8) * 4 + counting(second_source, 3) * -1 + Linear(1);
    EXPECT_THAT(index.certain_range(), testing::Optional(testing::Pair(-1, 29)));
    EXPECT_EQ(index.without_bounds(false).certain_range(), std::nullopt);
}

TEST(Linear, ALargeProductIsUnknownAndDoesNotOverflow) {
    const Linear large(std::int64_t{1} << 27);
    EXPECT_EQ((large * large * large).constant(), std::nullopt);
}

TEST(Linear, AnUnknownTermMayMakeUpForARemainder) {
    EXPECT_TRUE((Linear::unknown() * 16 + Linear(4)).misses_multiple_of(16));
    EXPECT_FALSE((Linear::unknown() * 4 + Linear(4)).misses_multiple_of(16));
    EXPECT_TRUE((counting(first_source, 0) * 4).misses_multiple_of(16));
}

TEST(Linear, FormsThatOverlapAreNeverCalledDisjoint) {
    int disjoint = 0;
    for (int number = 0; number < 9 * 9 * 8 * 3; ++number) {
        const int left = number % 9 - 4;
        const int right = number / 9 % 9 - 4;
        const int distance = number / 81 % 8;
        const int size = number / 648 + 1;
        if ((counting(first_source, 4) * left)
                .may_overlap(size, counting(second_source, 4) * right + Linear(distance), 2))
            continue;
        ++disjoint;
        for (int pair = 0; pair < 16; ++pair) {
            const int start = pair % 4 * left;
            const int other = pair / 4 * right + distance;
            ASSERT_TRUE(start + size <= other || other + 2 <= start) << number;
        }
    }
    EXPECT_GT(disjoint, 100);
}

} // namespace
} // namespace clport::flow
