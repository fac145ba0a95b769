#include "input/piglit.hpp"

namespace clport {

std::optional<PiglitTest> read_piglit_test(const fs::path&) {
    return std::nullopt;
}

} // namespace clport
