#include "backends/opencl/language_probe.hpp"

#include "backends/opencl/build.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace clport {
namespace {

const Strings language_versions{"1.0", "1.1", "1.2", "2.0", "3.0"};
const Strings vendor_macros{"__NV_CL_C_VERSION", "__AMD__", "__AMDGCN__", "__APPLE__"};
const Strings feature_macros{"__opencl_c_atomic_order_acq_rel",
                             "__opencl_c_atomic_order_seq_cst",
                             "__opencl_c_atomic_scope_all_devices",
                             "__opencl_c_atomic_scope_device",
                             "__opencl_c_generic_address_space",
                             "__opencl_c_program_scope_global_variables",
                             "__opencl_c_read_write_images",
                             "__opencl_c_subgroups",
                             "__opencl_c_work_group_collective_functions"};

std::string version_kernel(const std::string& version) {
    return fmt::format("version_{}{}0", version[0], version[2]);
}

/// Each fact becomes the name of a kernel, so that nothing has to be launched.
std::string probe_source() {
    std::string text = "__kernel void always(__global int* p) { *p = 0; }\n";
    const auto add = [&](const std::string& condition, const std::string& name) {
        text += fmt::format("#if {}\n__kernel void {}(__global int* p) {{ *p = 0; }}\n#endif\n", condition, name);
    };
    for (const std::string& version : language_versions) {
        add(fmt::format("defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= {}{}0", version[0], version[2]),
            version_kernel(version));
    }
    for (const Strings* macros : {&vendor_macros, &feature_macros}) {
        for (const std::string& macro : *macros)
            add(fmt::format("defined({})", macro), "has" + macro);
    }
    return text;
}

} // namespace

Target probe_language(const Device& device) {
    const BuildAnswer answer = build_and_create_kernels({device.address, probe_source(), ""});
    const auto always = answer.kernels.find("always");
    if (always == answer.kernels.end() || !always->second.empty()) {
        throw std::runtime_error(fmt::format("{} cannot build the simplest kernel: {} {}", device.name,
                                             always == answer.kernels.end() ? answer.error : always->second,
                                             trim(answer.log)));
    }
    Target target = device.target;
    for (const std::string& version : language_versions) {
        if (answer.kernels.contains(version_kernel(version)))
            target.c_version = version;
    }
    std::erase_if(target.other_c_versions, [&](const std::string& version) {
        return version == target.c_version || (version < "2.0" && version < target.c_version);
    });
    for (const std::string& macro : vendor_macros) {
        if (answer.kernels.contains("has" + macro))
            target.defines.push_back(macro);
    }
    for (const std::string& macro : feature_macros) {
        if (target.features && answer.kernels.contains("has" + macro))
            add_once(*target.features, macro);
    }
    return target;
}

} // namespace clport
