#include "analysed.hpp"
#include "backends/clang/flow/uniformity/uniformity.hpp"

namespace clport::flow {
namespace {

bool varies(const std::string& condition, const std::string& before = "", const std::string& helpers = "") {
    Analysed program(helpers + "\nkernel void k(global int *x, int n) { int l = get_local_id(0); " + before + " if (" +
                     condition + ") barrier(CLK_LOCAL_MEM_FENCE); }");
    return !Uniformity(program.functions(), program.kernel(), Scope::work_group).divergences().empty();
}

TEST(Uniformity, IdsAtomicsAndLoadsFromVaryingAddressesVary) {
    EXPECT_TRUE(varies("l < n"));
    EXPECT_TRUE(varies("x[l]"));
    EXPECT_TRUE(varies("atomic_inc(x)"));
    EXPECT_FALSE(varies("x[get_group_id(0)] < n"));
}

TEST(Uniformity, AnAssignmentInADivergentRegionVariesUntilItIsOverwritten) {
    EXPECT_TRUE(varies("n", "if (l) n = 1;"));
    EXPECT_FALSE(varies("n", "if (l) n = 1; n = x[0];"));
}

TEST(Uniformity, TellsMembersApart) {
    EXPECT_TRUE(varies("s.own", "struct { int own, all; } s = {l, n};"));
    EXPECT_FALSE(varies("s.all", "struct { int own, all; } s = {l, n};"));
}

TEST(Uniformity, SummarisesACalleeForEachPatternOfArguments) {
    const std::string first = "int first(int a, int b) { return a; }";
    EXPECT_TRUE(varies("first(l, n)", "x[0] = first(n, l);", first));
    EXPECT_FALSE(varies("first(n, l)", "x[0] = first(l, n);", first));
}

TEST(Uniformity, IdsCancel) {
    EXPECT_FALSE(varies("get_global_id(0) - l < n"));
    EXPECT_FALSE(varies("get_global_id(0) / get_local_size(0) == n"));
    EXPECT_TRUE(varies("get_global_id(0) / 2 == n"));
}

TEST(Polynomial, MultipliesOutAndFindsItsUnit) {
    const Polynomial size(Symbol{Symbol::Kind::extent});
    const Polynomial count(Symbol{Symbol::Kind::uniform});
    EXPECT_EQ((size + count) * (size - count), size * size - count * count);
    EXPECT_EQ((size * count * Polynomial(6) + size * Polynomial(4)).unit(), size * Polynomial(2));
}

} // namespace
} // namespace clport::flow
