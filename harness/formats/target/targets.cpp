#include "formats/target/targets.hpp"

#include "formats/clinfo/clinfo.hpp"
#include "formats/target/target_file.hpp"
#include "platform/installation.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr std::size_t max_extends_depth = 32;

/// An extension that gives a driver away, and the built-in target that has the same driver.
constexpr std::pair<std::string_view, std::string_view> dialects[]{{"cl_APPLE_SetMemObjectDestructor", "apple-m1"},
                                                                   {"cl_APPLE_fp64_basic_ops", "apple-intel"},
                                                                   {"cl_amd_assembly_program", "drivers/rocm.toml"},
                                                                   {"cl_arm_core_id", "mali-g610"},
                                                                   {"cl_intel_subgroups", "intel-xe"},
                                                                   {"cl_nv_compiler_options", "nvidia-gtx1650"},
                                                                   {"cl_qcom_ext_host_ptr", "adreno-650"}};

/// What a vendor's compiler has, and its driver does not list.
const Strings unlisted_extensions =
    words("cl_qcom_extra_vector_types cl_qcom_subgroup_constant_load cl_qcom_subgroup_uniform_load");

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

std::vector<Target> read_dump(const fs::path& file) {
    std::vector<Target> targets = read_clinfo(read_text(file));
    if (targets.empty()) {
        throw InputError({file.string()}, "this holds no device: expected the output of clinfo, with a 'Device Name', "
                                          "or a target file whose name ends in .toml");
    }
    for (Target& target : targets) {
        if (target.name.empty())
            target.name = file.stem().string();
        target.source = "clinfo output in " + file.filename().string();
        add_vendor_dialect(target);
    }
    return targets;
}

std::vector<Target> read_targets(const fs::path& path, std::size_t depth) {
    if (lower(path.extension().string()) != ".toml")
        return read_dump(path);
    const TomlValue file = TomlValue::read(path);
    if (file.members().empty())
        throw InputError({path.string()}, "this target file is empty; start it with extends = \"cl1.2-min\"");
    Target base;
    if (const auto extends = file.find("extends")) {
        if (depth == max_extends_depth)
            extends->fail("'extends' leads in a circle");
        const auto bases =
            read_targets(find_target(extends->string(), path.parent_path(), extends->place()), depth + 1);
        if (bases.size() > 1) {
            extends->fail(fmt::format("'extends' takes one target, and '{}' holds {}; save one with clport targets -o",
                                      extends->string(), counted(bases.size(), "device")));
        }
        base = bases.front();
    }
    base.name = path.stem().string();
    return {read_target(file, std::move(base))};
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
    return read_targets(find_target(name_or_file, base, place), 0);
}

void add_vendor_dialect(Target& target) {
    for (const auto& [extension, builtin] : dialects) {
        if (has_feature(target, extension) != true)
            continue;
        const Target model = load_targets(std::string(builtin), installed_data("targets")).front();
        for (const std::string& definition : model.defines) {
            if (!definition.starts_with("__OPENCL_VERSION__"))
                add_once(target.defines, definition);
        }
        if (target.declarations.empty())
            target.declarations = model.declarations;
        if (!target.max_required_work_group_size)
            target.max_required_work_group_size = model.max_required_work_group_size;
        for (const std::string& unlisted : unlisted_extensions) {
            if (has_feature(model, unlisted) == true)
                add_once(*target.extensions, unlisted);
        }
        target.quirks = model.quirks;
        // Drivers for CPUs have Intel's extensions too, and another compiler.
        if (target.type == "cpu")
            continue;
        target.inline_asm = target.inline_asm || model.inline_asm;
        target.forgives = model.forgives;
        target.unlisted_features = model.unlisted_features;
        // Since their drivers for 3.0, NVIDIA and Intel build this language without listing it.
        if (contains(model.other_c_versions, "2.0") && contains(target.other_c_versions, "3.0"))
            add_once(target.other_c_versions, "2.0");
        if (model.default_c_version == "3.0" && contains(target.other_c_versions, "3.0"))
            target.default_c_version = model.default_c_version;
    }
}

} // namespace clport
