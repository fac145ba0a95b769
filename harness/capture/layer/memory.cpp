#include "capture/layer/objects.hpp"

#include <cstring>

namespace clport {
namespace {

template <auto Call>
void hook_creation(cl_icd_dispatch& table) {
    table.*Call = [](auto... arguments) {
        auto* const handle = (driver.*Call)(arguments...);
        if (handle != nullptr)
            attempt([&] { Tracked<decltype(+handle)>::all().add(handle); });
        return handle;
    };
}

/// The handle that an argument's bytes hold, if the application has such an object.
template <class Handle>
Handle live_handle(const CapturedArgument& argument) {
    Handle handle = nullptr;
    if (argument.bytes.size() == sizeof(void*))
        std::memcpy(&handle, argument.bytes.data(), argument.bytes.size());
    return Tracked<Handle>::all().find(handle) != nullptr ? handle : nullptr;
}

void describe_image(cl_mem handle, cl_mem_object_type type, CapturedMemory& memory) {
    const auto get = [&](cl_image_info name) { return query<size_t>(driver.clGetImageInfo, handle, name); };
    const auto format = query<cl_image_format>(driver.clGetImageInfo, handle, CL_IMAGE_FORMAT);
    std::vector<size_t> region{get(CL_IMAGE_WIDTH)};
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D)
        region.push_back(get(CL_IMAGE_HEIGHT));
    if (type == CL_MEM_OBJECT_IMAGE3D)
        region.push_back(get(CL_IMAGE_DEPTH));
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        region.push_back(get(CL_IMAGE_ARRAY_SIZE));
    region.resize(3, 1);
    memory.size = get(CL_IMAGE_ELEMENT_SIZE) * region[0] * region[1] * region[2];
    memory.image = {type, format.image_channel_order, format.image_channel_data_type, region};
}

CapturedMemory describe_memory(cl_mem handle) {
    const auto get = driver.clGetMemObjectInfo;
    CapturedMemory memory{.size = query<size_t>(get, handle, CL_MEM_SIZE)};
    if (const auto type = query<cl_mem_object_type>(get, handle, CL_MEM_TYPE); type != CL_MEM_OBJECT_BUFFER)
        describe_image(handle, type, memory);
    for (; handle != nullptr; handle = query<cl_mem>(get, handle, CL_MEM_ASSOCIATED_MEMOBJECT)) {
        memory.root = reinterpret_cast<std::uintptr_t>(handle);
        memory.origin += query<size_t>(get, handle, CL_MEM_OFFSET);
    }
    return memory;
}

CapturedSampler describe_sampler(cl_sampler handle) {
    const auto get = [&](cl_sampler_info name) { return query<cl_uint>(driver.clGetSamplerInfo, handle, name); };
    return {get(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE, get(CL_SAMPLER_ADDRESSING_MODE),
            get(CL_SAMPLER_FILTER_MODE)};
}

} // namespace

std::vector<cl_mem> describe_arguments(const std::vector<CapturedArgument>& arguments, CapturedLaunch& launch) {
    std::vector<cl_mem> handles;
    launch.arguments = arguments;
    for (CapturedArgument& argument : launch.arguments) {
        if (auto* const memory = live_handle<cl_mem>(argument)) {
            argument.memory = std::find(handles.begin(), handles.end(), memory) - handles.begin();
            add_once(handles, memory);
        } else if (auto* const sampler = live_handle<cl_sampler>(argument)) {
            argument.sampler = describe_sampler(sampler);
        }
    }
    for (cl_mem handle : handles)
        launch.memories.push_back(describe_memory(handle));
    return handles;
}

void hook_memory(cl_icd_dispatch& table) {
    using Calls = cl_icd_dispatch;
    hook_creation<&Calls::clCreateBuffer>(table);
    hook_creation<&Calls::clCreateBufferWithProperties>(table);
    hook_creation<&Calls::clCreateSubBuffer>(table);
    hook_creation<&Calls::clCreateImage>(table);
    hook_creation<&Calls::clCreateImage2D>(table);
    hook_creation<&Calls::clCreateImage3D>(table);
    hook_creation<&Calls::clCreateImageWithProperties>(table);
    hook_creation<&Calls::clCreateFromGLBuffer>(table);
    hook_creation<&Calls::clCreateFromGLTexture>(table);
    hook_creation<&Calls::clCreateSampler>(table);
    hook_creation<&Calls::clCreateSamplerWithProperties>(table);
    Tracked<cl_mem>::hook_references<&Calls::clRetainMemObject, &Calls::clReleaseMemObject, driver>(table);
    Tracked<cl_sampler>::hook_references<&Calls::clRetainSampler, &Calls::clReleaseSampler, driver>(table);
}

} // namespace clport
