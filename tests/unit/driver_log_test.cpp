#include "formats/logs/driver_log.hpp"

#include <gtest/gtest.h>

namespace clport {
namespace {

TEST(DriverLog, TheCauseIsAnAssemblersFatalLineAndNotTheWarningBeforeIt) {
    EXPECT_EQ(cause_in_log("(): Warning: Function k is a kernel\nptxas fatal   : Unresolved extern function 'f'\n"),
              "ptxas fatal   : Unresolved extern function 'f'");
}

} // namespace
} // namespace clport
