#include "formats/clinfo/clinfo.hpp"
#include "formats/target/target_file.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace clport {
namespace {

const Strings pieces =
    split("\n|\r\n| |  |\"|{|}|[|]|:|,|\\|0x|64|99999999999999999999999|1.|3.0|cl_|cl_khr_fp64|cl\xFF|"
          "\nDevice Name |\nDevice Type: CL_DEVICE_TYPE_GPU|\nName: |\nDevice Extensions |"
          "\nDevice OpenCL C Version |\nDevice Version |\nLocal memory size |\nAddress bits |"
          "\nDevice OpenCL C all versions |\nDevice OpenCL C features |__opencl_c_x|"
          "\"CL_DEVICE_NAME\":|\"CL_DEVICE_EXTENSIONS\":|\nclCreateContext",
          '|');

TEST(Clinfo, AnyTextGivesTargetsThatCanBeSavedAndReadBack) {
    EXPECT_TRUE(rc::check([] {
        const std::string text = join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
        for (const Target& target : read_clinfo(text)) {
            const Target again = read_target(TomlValue::parse(target_file_text(target, "/"), "/saved.toml"), {});
            RC_ASSERT(again.name == target.name);
            RC_ASSERT((again.extensions == target.extensions));
            RC_ASSERT((again.c_version == target.c_version));
        }
    }));
}

} // namespace
} // namespace clport
