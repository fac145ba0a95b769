#include "capture/layer/layer.hpp"

#include "platform/installation.hpp"

#include <cstring>

namespace clport {
namespace {

const Recorder* the_recorder = nullptr;
cl_icd_dispatch hooked;

cl_int answer(const void* value, std::size_t size, std::size_t room, void* out, std::size_t* size_out) {
    if (out != nullptr && room < size)
        return CL_INVALID_VALUE;
    if (out != nullptr)
        std::memcpy(out, value, size);
    if (size_out != nullptr)
        *size_out = size;
    return CL_SUCCESS;
}

/// Without a capture to write to, the layer declines to load.
bool start_recorder() noexcept {
    try {
        const std::string folder = environment(capture_variable);
        the_recorder = folder.empty() ? nullptr : new Recorder(folder);
        return the_recorder != nullptr;
    } catch (const std::exception&) {
        return false;
    }
}

cl_int start_layer(cl_uint entries, const cl_icd_dispatch* next, cl_uint* entries_out,
                   const cl_icd_dispatch** own_out) {
    if (next == nullptr || entries_out == nullptr || own_out == nullptr)
        return CL_INVALID_VALUE;
    // A layer that is listed twice would call itself for ever.
    if (the_recorder != nullptr || !start_recorder())
        return CL_INVALID_OPERATION;
    *entries_out = std::min<cl_uint>(entries, sizeof driver / sizeof(void*));
    std::memcpy(&driver, next, *entries_out * sizeof(void*));
    hooked = driver;
    for (const auto hook : {hook_programs, hook_memory, hook_kernels, hook_launches, hook_snapshots, hook_events})
        hook(hooked);
    *own_out = &hooked;
    recorder().tally.note_layer_loaded();
    return CL_SUCCESS;
}

} // namespace

cl_icd_dispatch driver;

const Recorder& recorder() {
    return *the_recorder;
}

void require_success(cl_int status) {
    if (status != CL_SUCCESS)
        throw std::runtime_error("the driver refused a call of the recorder with error " + std::to_string(status));
}

CapturedDevice describe_device(cl_device_id device) {
    const auto get = driver.clGetDeviceInfo;
    auto* const platform = query<cl_platform_id>(get, device, CL_DEVICE_PLATFORM);
    return {.name = std::string(trim(query_text(get, device, CL_DEVICE_NAME))),
            .platform = std::string(trim(query_text(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME))),
            .driver_version = query_text(get, device, CL_DRIVER_VERSION),
            .extensions = words(query_text(get, device, CL_DEVICE_EXTENSIONS)),
            .address_bits = query<cl_uint>(get, device, CL_DEVICE_ADDRESS_BITS)};
}

} // namespace clport

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names
cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    constexpr std::string_view name = "clport record";
    if (param_name == CL_LAYER_API_VERSION)
        return clport::answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_LAYER_NAME)
        return clport::answer(name.data(), name.size() + 1, param_value_size, param_value, param_value_size_ret);
    return CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
    return clport::start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/// Of cl_loader_layers 1.0.1, which older headers lack. Khronos's loader passes over a layer that does not have it.
extern "C" CL_API_ENTRY cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                                                     const cl_icd_dispatch* target_dispatch,
                                                                     cl_uint* num_entries_ret,
                                                                     const cl_icd_dispatch** layer_dispatch_ret,
                                                                     const cl_properties* properties) {
    if (properties != nullptr && properties[0] != 0)
        return CL_INVALID_PROPERTY;
    return clport::start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
// NOLINTEND(readability-identifier-naming)
