#include "input/case_file.hpp"

namespace clport {

std::vector<Case> read_case_file(const fs::path& file) {
    throw InputError({file.string()}, "this build reads no case files");
}

} // namespace clport
