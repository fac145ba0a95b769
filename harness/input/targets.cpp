#include "input/targets.hpp"

namespace clport {

Strings builtin_target_names() {
    return {};
}

std::vector<Target> default_targets() {
    return {};
}

std::vector<Target> load_targets(const std::string& name_or_file, const fs::path&, const Place& place) {
    throw InputError(place, unknown_name("target", name_or_file, builtin_target_names()));
}

} // namespace clport
