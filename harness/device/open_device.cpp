#include "device/open_device.hpp"

#include <fmt/format.h>

#include <deque>
#include <utility>

namespace clport {

std::string error_name(cl_int code) {
#define NAMED(name)                                                                                                    \
    { name, #name }
    static const std::map<cl_int, std::string> names{NAMED(CL_DEVICE_NOT_FOUND),
                                                     NAMED(CL_DEVICE_NOT_AVAILABLE),
                                                     NAMED(CL_COMPILER_NOT_AVAILABLE),
                                                     NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                                     NAMED(CL_OUT_OF_RESOURCES),
                                                     NAMED(CL_OUT_OF_HOST_MEMORY),
                                                     NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
                                                     NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                                                     NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                     NAMED(CL_MAP_FAILURE),
                                                     NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                                                     NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                                     NAMED(CL_INVALID_VALUE),
                                                     NAMED(CL_INVALID_PLATFORM),
                                                     NAMED(CL_INVALID_DEVICE),
                                                     NAMED(CL_INVALID_CONTEXT),
                                                     NAMED(CL_INVALID_COMMAND_QUEUE),
                                                     NAMED(CL_INVALID_HOST_PTR),
                                                     NAMED(CL_INVALID_MEM_OBJECT),
                                                     NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                                                     NAMED(CL_INVALID_IMAGE_SIZE),
                                                     NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
                                                     NAMED(CL_INVALID_SAMPLER),
                                                     NAMED(CL_INVALID_BUILD_OPTIONS),
                                                     NAMED(CL_INVALID_COMPILER_OPTIONS),
                                                     NAMED(CL_INVALID_PROGRAM),
                                                     NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                                                     NAMED(CL_INVALID_KERNEL_NAME),
                                                     NAMED(CL_INVALID_KERNEL_DEFINITION),
                                                     NAMED(CL_INVALID_KERNEL),
                                                     NAMED(CL_INVALID_ARG_INDEX),
                                                     NAMED(CL_INVALID_ARG_VALUE),
                                                     NAMED(CL_INVALID_ARG_SIZE),
                                                     NAMED(CL_INVALID_KERNEL_ARGS),
                                                     NAMED(CL_INVALID_WORK_DIMENSION),
                                                     NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                                     NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                                     NAMED(CL_INVALID_GLOBAL_OFFSET),
                                                     NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                                                     NAMED(CL_INVALID_EVENT),
                                                     NAMED(CL_INVALID_OPERATION),
                                                     NAMED(CL_INVALID_BUFFER_SIZE)};
#undef NAMED
    const auto found = names.find(code);
    return found != names.end() ? found->second : fmt::format("OpenCL error {}", code);
}

void require_success(cl_int code, std::string_view call) {
    if (code != CL_SUCCESS)
        throw std::runtime_error(fmt::format("{} gave {}", call, error_name(code)));
}

std::vector<cl::Platform> all_platforms() {
    std::vector<cl::Platform> platforms;
    if (const cl_int code = cl::Platform::get(&platforms); code != CL_PLATFORM_NOT_FOUND_KHR)
        require_success(code, "clGetPlatformIDs");
    return platforms;
}

std::vector<cl::Device> devices_of(const cl::Platform& platform) {
    cl_uint count = 0;
    const cl_int code = clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0))
        return {};
    require_success(code, "clGetDeviceIDs");
    std::vector<cl_device_id> ids(count);
    require_success(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr), "clGetDeviceIDs");
    return {ids.begin(), ids.end()};
}

const OpenDevice& open_device(const DeviceAddress& address) {
    static std::map<std::pair<int, int>, OpenDevice> open;
    const std::pair key(address.platform, address.device);
    if (const auto found = open.find(key); found != open.end())
        return found->second;
    const auto platforms = all_platforms();
    const auto devices = std::cmp_less(address.platform, platforms.size()) ? devices_of(platforms[address.platform])
                                                                           : cl::vector<cl::Device>();
    if (std::cmp_greater_equal(address.device, devices.size()))
        throw std::runtime_error("the driver no longer offers the device");
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platforms[address.platform]()), 0};
    cl_int code = CL_SUCCESS;
    const cl::Context context(devices[address.device], properties.data(), nullptr, nullptr, &code);
    require_success(code, "clCreateContext");
    return open[key] = {devices[address.device], context};
}

BuiltProgram built_program(const DeviceBuild& build) {
    constexpr std::size_t kept = 4;
    static std::deque<std::pair<std::string, BuiltProgram>> recent;
    std::string key =
        fmt::format("{} {} {}\n{}", build.device.platform, build.device.device, build.options, build.text);
    for (const auto& [known, program] : recent) {
        if (known == key)
            return program;
    }

    const OpenDevice& open = open_device(build.device);
    cl_int code = CL_SUCCESS;
    BuiltProgram built{cl::Program(open.context, build.text, false, &code)};
    require_success(code, "clCreateProgramWithSource");
    cl_device_id device = open.device();
    built.status = clBuildProgram(built.program(), 1, &device, build.options.c_str(), nullptr, nullptr);
    if (built.status != CL_BUILD_PROGRAM_FAILURE && built.status != CL_INVALID_BUILD_OPTIONS &&
        built.status != CL_INVALID_COMPILER_OPTIONS)
        require_success(built.status, "clBuildProgram");
    code = built.program.getBuildInfo(open.device, CL_PROGRAM_BUILD_LOG, &built.log);
    if (built.status == CL_SUCCESS)
        require_success(code, "clGetProgramBuildInfo");
    std::erase(built.log, '\0');

    recent.emplace_front(std::move(key), built);
    recent.resize(std::min(recent.size(), kept));
    return built;
}

} // namespace clport
