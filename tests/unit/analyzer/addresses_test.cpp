#include "analysed.hpp"
#include "backends/clang/flow/memory/call_chains.hpp"

namespace clport::flow {
namespace {

/// For each calling context of the first write in the first function: "base first..last", in bytes.
Strings writes_in(const std::string& text) {
    Analysed program(text);
    const clang::FunctionDecl& writer = *program.functions().live().front();
    const clang::Expr& place =
        *llvm::find_if(program.functions().body(writer).accesses, std::mem_fn(&Access::is_write))->place;
    Strings found;
    for_each_chain(program.functions(), writer, [&](Addresses& addresses, CallChain /*chain*/) {
        const auto access = addresses.at(place).of_access(place);
        addresses.of_access(place);
        const auto range = access ? access->first.offset.certain_range() : std::nullopt;
        found.push_back(!access ? "unknown" : std::string(name_of(*access->first.storage.variable)));
        if (range)
            found.back() +=
                " " + std::to_string(range->first) + ".." + std::to_string(range->second + access->second - 1);
        return false;
    });
    return found;
}

TEST(Addresses, FollowMembersCastsAndCopies) {
    EXPECT_EQ(writes_in("kernel void k() { struct { int n; int a[4]; } s; short *p = (short *)(s.a + 1); p[3] = 0; }"),
              Strings{"s 14..15"});
}

TEST(Addresses, TakeEveryValueOfACountedLoop) {
    EXPECT_EQ(writes_in("kernel void k() { int a[9]; for (int i = 7; i > 0; i -= 2) a[i + 1] = 0; }"),
              Strings{"a 8..35"});
}

TEST(Addresses, HaveNoRangeUnderAGuardOrAnEarlyExit) {
    EXPECT_EQ(writes_in("kernel void k() { int a[4]; for (int i = 0; i < 8; i++) if (i < 4) a[i] = 0; }"),
              Strings{"a"});
    EXPECT_EQ(writes_in("kernel void k(int n) { int a[4]; for (int i = 0; i < 8; i++) { a[i] = 0; if (n) break; } }"),
              Strings{"a"});
}

TEST(Addresses, ResolveAParameterInEachCallingContext) {
    EXPECT_EQ(
        writes_in("void f(int *p, int i) { p[i] = 0; }\nkernel void k() { int a[4], b[4]; f(a, 1); f(b + 1, 2); }"),
        (Strings{"p", "a 4..7", "b 12..15"}));
}

TEST(Addresses, DoNotFollowAPointerWhoseAddressIsTaken) {
    EXPECT_EQ(writes_in("void move(int **p);\nkernel void k() { int a[4], *p = a; move(&p); p[9] = 0; }"),
              Strings{"unknown"});
}

} // namespace
} // namespace clport::flow
