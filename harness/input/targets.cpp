#include "input/targets.hpp"

#include "input/target_file.hpp"
#include "support/installation.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr std::size_t max_extends_depth = 32;

fs::path find_target(const std::string& name_or_file, const fs::path& base, const Place& place) {
    const Strings names = builtin_target_names();
    if (contains(names, name_or_file))
        return installed_data("targets") / (name_or_file + ".toml");
    fs::path file = normal_path(name_or_file, base);
    if (std::error_code ignored; !name_or_file.empty() && fs::exists(file, ignored))
        return file;
    if (contains(name_or_file, "/") || contains(Strings{".toml", ".txt", ".json", ".md"}, file.extension().string()))
        throw InputError(place, fmt::format("the target file '{}' does not exist", name_or_file));
    throw InputError(place, unknown_name("target", name_or_file, names));
}

Target read_target_file(const TomlValue& file, const fs::path& path, std::size_t depth) {
    Target base;
    if (const auto extends = file.find("extends")) {
        if (depth == max_extends_depth)
            extends->fail("'extends' leads in a circle");
        const fs::path other = find_target(extends->string(), path.parent_path(), extends->place());
        base = read_target_file(TomlValue::read(other), other, depth + 1);
    }
    base.name = path.stem().string();
    return read_target(file, std::move(base));
}

} // namespace

Strings builtin_target_names() {
    Strings names;
    for (const auto& entry : fs::directory_iterator(installed_data("targets"))) {
        if (entry.path().extension() == ".toml")
            names.push_back(entry.path().stem().string());
    }
    std::ranges::sort(names);
    return names;
}

std::vector<Target> default_targets() {
    std::vector<Target> targets;
    for (const char* name : {"cl1.2-min", "cl1.2-max", "cl3.0-min", "cl3.0-max"})
        append(targets, load_targets(name, {}));
    return targets;
}

std::vector<Target> load_targets(const std::string& name_or_file, const fs::path& base, const Place& place) {
    const fs::path file = find_target(name_or_file, base, place);
    return {read_target_file(TomlValue::read(file), file, 0)};
}

} // namespace clport
