#include "backends/opencl/describe.hpp"

#include "backends/opencl/intel_gpu.hpp"
#include "platform/processes/libraries.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace clport {
namespace {

/// For a question that a device without the feature may refuse.
template <class T>
T info_or_empty(const cl::Device& device, cl_device_info name) {
    T value{};
    const cl_int code = device.getInfo(name, &value);
    if (code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY)
        require_success(code, "clGetDeviceInfo");
    return code == CL_SUCCESS ? value : T{};
}

std::string cleaned(const std::string& text) {
    return std::string(trim(text.substr(0, text.find('\0'))));
}

std::string text_info(const cl::Device& device, cl_device_info name) {
    return cleaned(device_info<std::string>(device, name));
}

/// The "1.2" of "OpenCL C 1.2 PoCL".
std::string version_in(const std::string& text) {
    const std::size_t at = text.find_first_of("0123456789");
    return at == std::string::npos ? "1.0" : text.substr(at, 3);
}

std::string type_of(const cl::Device& device) {
    const auto bits = device_info<cl_device_type>(device, CL_DEVICE_TYPE);
    Strings types;
    for (const auto& [bit, name] : {std::pair(CL_DEVICE_TYPE_CPU, "cpu"), std::pair(CL_DEVICE_TYPE_GPU, "gpu"),
                                    std::pair(CL_DEVICE_TYPE_ACCELERATOR, "accelerator")}) {
        if ((bits & bit) != 0)
            types.emplace_back(name);
    }
    return types.empty() ? "custom" : types.size() == 1 ? types[0] : "simulator";
}

void read_languages(const cl::Device& handle, Device& device) {
    Target& target = device.target;
    target.c_version = device.reported_c_version;
    target.other_c_versions = {device.reported_c_version};
    if (version_in(device.version) < "3.0")
        return;
    using Names = std::vector<cl_name_version>;
    for (const cl_name_version& entry : device_info<Names>(handle, CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
        add_once(target.other_c_versions,
                 fmt::format("{}.{}", CL_VERSION_MAJOR(entry.version), CL_VERSION_MINOR(entry.version)));
    }
    // These build this language without listing it.
    if (is_intel_gpu(handle) || contains(device.platform, "NVIDIA"))
        add_once(target.other_c_versions, "2.0");
    target.features.emplace();
    for (const cl_name_version& entry : info_or_empty<Names>(handle, CL_DEVICE_OPENCL_C_FEATURES))
        add_once(*target.features, entry.name);
}

Target target_of(const cl::Device& handle, const Device& device) {
    Target target;
    target.vendor = device.vendor;
    if (device.type != "simulator")
        target.type = device.type;
    target.profile = text_info(handle, CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE" ? "embedded" : "full";
    target.address_bits = device_info<cl_uint>(handle, CL_DEVICE_ADDRESS_BITS);
    target.extensions = words(text_info(handle, CL_DEVICE_EXTENSIONS));
    target.images = device_info<cl_bool>(handle, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
    target.local_mem_size = device_info<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE);
    target.max_constant_buffer_size = device_info<cl_ulong>(handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    target.max_constant_args = device_info<cl_uint>(handle, CL_DEVICE_MAX_CONSTANT_ARGS);
    target.max_work_group_size = device_info<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    target.max_parameter_size = device_info<std::size_t>(handle, CL_DEVICE_MAX_PARAMETER_SIZE);
    target.inline_asm = contains(device.platform, "NVIDIA") || contains(device.platform, "AMD");
    target.source = fmt::format("{}, driver {} {}", device.name, device.platform, device.driver_version);
    return target;
}

Device describe(const cl::Device& handle, const std::string& platform, DeviceAddress address) {
    Device device;
    device.name = text_info(handle, CL_DEVICE_NAME);
    device.platform = platform;
    device.vendor = text_info(handle, CL_DEVICE_VENDOR);
    device.type = type_of(handle);
    device.version = text_info(handle, CL_DEVICE_VERSION);
    device.driver_version = text_info(handle, CL_DRIVER_VERSION);
    device.reported_c_version = version_in(text_info(handle, CL_DEVICE_OPENCL_C_VERSION));
    device.address = address;
    device.max_allocation = device_info<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    for (const auto& [query, type] :
         {std::pair(CL_DEVICE_HALF_FP_CONFIG, "half"), std::pair(CL_DEVICE_SINGLE_FP_CONFIG, "float"),
          std::pair(CL_DEVICE_DOUBLE_FP_CONFIG, "double")}) {
        const auto config = info_or_empty<cl_device_fp_config>(handle, query);
        if (config != 0 && (config & CL_FP_DENORM) == 0)
            device.flushes_denormals.emplace_back(type);
    }
    device.target = target_of(handle, device);
    read_languages(handle, device);
    return device;
}

/// The loader passes over a driver in silence, so the library is loaded again to learn why.
std::string why_no_platform(const std::string& library) {
    try {
        if (SharedLibrary(library).symbol("clGetExtensionFunctionAddress") == nullptr)
            return library + " loads, but is no OpenCL driver";
    } catch (const std::runtime_error& error) {
        return fmt::format("its library does not load: {}", error.what());
    }
    // Intel's offers no platform where there is no GPU, and is installed there for its compiler.
    return library +
           (library.ends_with("libigdrcl.so") ? " loads, but has no device" : " loads, but offers no platform");
}

Quirks quirks_of(const Device& device) {
    const std::string platform = lower(device.platform);
    return {.keeps_werror = platform.starts_with("nvidia"),
            .warns_of_vector_abi = contains(platform, "portable computing language"),
            .refuses_quoted_includes =
                contains(platform, "portable computing language") && version_in(device.driver_version) < "4",
            .limits_loops = contains(device.name, "llvmpipe"),
            .needs_unoptimised_code = platform.starts_with("oclgrind")};
}

Abilities abilities_of(const Device& device) {
    return {.builds = true, .launches = true, .watches_memory = lower(device.platform).starts_with("oclgrind")};
}

} // namespace

std::vector<OfferedDevice> describe_devices(const std::string& library) {
    std::vector<OfferedDevice> devices;
    Strings names;
    for (const cl::Platform& platform : all_platforms()) {
        std::string name;
        require_success(platform.getInfo(CL_PLATFORM_NAME, &name), "clGetPlatformInfo");
        DeviceAddress address{static_cast<int>(names.size()), 0};
        names.push_back(cleaned(name));
        for (const cl::Device& handle : devices_of(platform)) {
            Device device = describe(handle, names.back(), address);
            device.driver.library = file_of_loaded_library(library).value_or(library);
            devices.push_back({device, abilities_of(device), quirks_of(device)});
            ++address.device;
        }
    }
    if (names.empty())
        throw std::runtime_error(why_no_platform(library));
    if (devices.empty())
        throw std::runtime_error(fmt::format("its platform {} has no device", in_prose(names)));
    return devices;
}

std::string loader_path() {
    return file_defining("clGetPlatformIDs").value_or("linked into the worker");
}

} // namespace clport
