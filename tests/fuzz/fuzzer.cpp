// libFuzzer's entry point, for the parser that CLPORT_FUZZ_PARSER names.

#include "parsers.hpp"
#include "platform/installation.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const clport::FuzzedParser parser = clport::fuzzed_parsers.at(clport::environment("CLPORT_FUZZ_PARSER"));
    parser({reinterpret_cast<const char*>(data), size});
    return 0;
}
