#include "cli/output_guard.hpp"

#include "formats/source/folder_scan.hpp"
#include "support/error.hpp"

namespace clport {
namespace {

[[noreturn]] void refuse_output(const std::string& file) {
    throw InputError({file}, "an output would overwrite this input file");
}

} // namespace

OutputGuard::OutputGuard(Strings outputs) : outputs_(std::move(outputs)), watch_(outputs_) {
    // A header in a branch that is not taken is never read, and is no less the user's.
    static const Strings extensions =
        words(".c .cc .clh .cpp .cxx .h .hh .hpp .icd .inc .inl .npy .program_test .py .toml");
    for (const std::string& output : outputs_) {
        std::error_code ignored;
        const fs::path real = fs::canonical(output, ignored);
        if (fs::is_regular_file(real, ignored) &&
            (is_kernel_file(real) || contains(extensions, lower(real.extension().string()))))
            refuse_output(output);
    }
}

void OutputGuard::require_unread() const {
    for (const std::string& output : outputs_) {
        if (watch_.was_read(output))
            refuse_output(output);
    }
}

} // namespace clport
