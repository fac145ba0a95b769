#include "support/text.hpp"

#include <gmock/gmock.h>

namespace clport {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, LinesEndAsTheyDoForACompiler) {
    EXPECT_THAT(lines("a\r\nb\rc\n\nd"), ElementsAre("a", "b", "c", "", "d"));
}

TEST(Text, AnUnknownNameGetsTheNearest) {
    EXPECT_THAT(unknown_name("key", "optoins", {"name", "options"}), HasSubstr("did you mean 'options'?"));
}

TEST(Text, ShellQuotingLeavesNothingToExpand) {
    EXPECT_EQ(shell_quote("lint:a.cl@cl1.2-min"), "lint:a.cl@cl1.2-min");
    EXPECT_EQ(shell_quote("it's $HOME"), R"('it'\''s $HOME')");
    EXPECT_EQ(shell_quote(""), "''");
}

TEST(Text, PrintableShowsEscapesAndBadBytesAsText) {
    EXPECT_EQ(printable("caf\xC3\xA9\t\x1B[2J\xE9\xC2\x9B"), "caf\xC3\xA9\t\\x1B[2J\\xE9\\xC2\\x9B");
}

} // namespace
} // namespace clport
