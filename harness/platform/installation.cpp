#include "platform/installation.hpp"

#include <cstdlib>

namespace clport {
namespace {

const fs::path& prefix() {
    static const fs::path found = [] {
        const fs::path above = own_executable().parent_path().parent_path();
        return above.filename() == "libexec" ? above.parent_path() : above;
    }();
    return found;
}

} // namespace

fs::path installed_worker(std::string_view name) {
    return prefix() / "libexec/clport" / name;
}

fs::path installed_data(std::string_view name) {
    return prefix() / "share/clport" / name;
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void unset_environment(const char* name) {
    unsetenv(name);
}

fs::path own_executable() {
    std::error_code unknown;
    return fs::read_symlink("/proc/self/exe", unknown);
}

} // namespace clport
