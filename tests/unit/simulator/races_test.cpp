#include "backends/simulator/machine/races.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace clport::simulator {
namespace {

struct PastAccess {
    Bits group;
    std::uint32_t item;
    /// The barriers of its group before it, and those of them that fenced its space.
    int barriers;
    int fences;
    std::uint64_t offset;
    std::uint64_t size;
    bool is_write;
};

/// The definition, with no stamps and nothing forgotten.
bool is_race(const PastAccess& first, const PastAccess& second) {
    if ((!first.is_write && !second.is_write) || first.offset >= second.offset + second.size ||
        second.offset >= first.offset + first.size)
        return false;
    if (first.group != second.group)
        return true;
    return first.item != second.item &&
           (first.is_write ? first.fences == second.fences : first.barriers == second.barriers);
}

/// Makes random accesses as the scheduler would, up to the first that races. Gives whether there was one.
bool agrees_up_to_first_race(Bits state) {
    const auto below = [&](Bits count) { return (state = scattered(state)) % count; };
    Races races;
    History history(Space::global, 64);
    std::vector<PastAccess> past;
    races.begin_launch();
    for (Bits group = 0; group < 2; ++group) {
        races.begin_group(group, 3, 32);
        std::array clocks{races.start(0), races.start(1), races.start(2)};
        for (int barriers = 0, fences = 0; barriers < 3; ++barriers) {
            for (Clock& clock : clocks) {
                const std::uint64_t size = Bits{1} << below(4);
                const PastAccess now{group, clock.index,  barriers, fences, below(64 / size) * size,
                                     size,  below(4) == 0};
                const Races::Access access{history, now.offset, size, 0};
                const bool is_found =
                    now.is_write ? !races.try_write(history, now.offset, size, clock, 0) &&
                                       races.write(access, clock, [](auto, auto) { return true; })
                                 : !races.try_read(history, now.offset, size, clock, 0) && races.read(access, clock);
                EXPECT_EQ(is_found,
                          std::ranges::any_of(past, [&](const PastAccess& one) { return is_race(one, now); }));
                if (is_found)
                    return true;
                past.push_back(now);
            }
            const unsigned spaces = below(2);
            races.barrier(std::array{&clocks[0], &clocks[1], &clocks[2]}, spaces, Reach::device, true);
            fences += static_cast<int>(spaces);
        }
    }
    return false;
}

TEST(SimulatedRaces, AreThoseOfTheDefinition) {
    int racy = 0;
    for (Bits seed = 0; seed < 3000 && !HasFailure(); ++seed)
        racy += agrees_up_to_first_race(seed) ? 1 : 0;
    EXPECT_GT(racy, 300);
    EXPECT_LT(racy, 2900);
}

} // namespace
} // namespace clport::simulator
