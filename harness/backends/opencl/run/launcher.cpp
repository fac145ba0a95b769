#include "backends/opencl/run/launcher.hpp"

#include <fmt/format.h>

#include <functional>
#include <numeric>

namespace clport {
namespace {

using Kind = ScriptArgument::Kind;

cl::NDRange range_of(const std::vector<std::uint64_t>& sizes) {
    switch (sizes.size()) {
    case 1:
        return {sizes[0]};
    case 2:
        return {sizes[0], sizes[1]};
    case 3:
        return {sizes[0], sizes[1], sizes[2]};
    default:
        return cl::NullRange;
    }
}

std::uint64_t items_in_group(const ScriptLaunch& launch) {
    return std::accumulate(launch.local.begin(), launch.local.end(), std::uint64_t{1}, std::multiplies());
}

/// OpenCL 2 demands them, and 3.0 made them optional.
bool has_partial_groups(const Session& session) {
    const auto version = session.info<std::string>(CL_DEVICE_VERSION);
    return version.starts_with("OpenCL 2") ||
           (!version.starts_with("OpenCL 1") &&
            session.info<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != CL_FALSE);
}

} // namespace

Launcher::Launcher(const Session& session, const cl::Program& program, const DeviceScript& script,
                   const ScriptLaunch& launch, const SharedMemory& memory)
    : session_(session), launch_(launch) {
    cl_int code = CL_SUCCESS;
    kernel_ = cl::Kernel(program, launch.kernel.c_str(), &code);
    require_success(code, fmt::format("clCreateKernel for {}", launch.kernel));
    require_resources(script);
    for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
        const ScriptArgument& argument = launch.arguments[index];
        if (argument.kind == Kind::value)
            set(index, argument.size, memory.bytes(argument.offset, argument.size).data());
        else if (argument.kind == Kind::local)
            set(index, argument.size, nullptr);
        else if (argument.kind == Kind::null)
            set(index, sizeof(cl_mem), nullptr);
        else if (argument.kind == Kind::sampler)
            set_sampler(index, argument.sampler);
    }
}

template <class T>
T Launcher::kernel_info(cl_kernel_work_group_info name) const {
    T value{};
    require_success(kernel_.getWorkGroupInfo(session_.device, name, &value), "clGetKernelWorkGroupInfo");
    return value;
}

void Launcher::require_resources(const DeviceScript& script) const {
    const auto longest = session_.info<std::vector<std::size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    for (std::size_t axis = 0; axis < launch_.local.size(); ++axis)
        require_within(launch_.local[axis], longest.at(axis), "work-items along one side of a group");
    require_within(items_in_group(launch_), session_.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                   "work-items in a group");

    for (std::size_t axis = 0; axis < launch_.local.size(); ++axis) {
        if (launch_.global[axis] % launch_.local[axis] != 0 && !has_partial_groups(session_))
            throw Unsupported(
                "the global size is no multiple of the local size, and the device has no non-uniform work-groups");
    }

    // Asked before any argument is set, so that it is the kernel's own share.
    auto local_bytes = kernel_info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE);
    for (const ScriptArgument& argument : launch_.arguments) {
        if (argument.kind == Kind::local) {
            local_bytes += argument.size;
        } else if (argument.kind == Kind::constant_buffer) {
            require_within(script.buffers.at(argument.buffer).size,
                           session_.info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), "bytes in a __constant buffer");
        }
    }
    require_within(local_bytes, session_.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE), "bytes of local memory");
}

void Launcher::set(cl_uint index, std::size_t size, const void* value) {
    if (const cl_int code = clSetKernelArg(kernel_(), index, size, value); code != CL_SUCCESS)
        require_success(code, fmt::format("clSetKernelArg for argument {} of {}", index, launch_.kernel));
}

void Launcher::set_sampler(cl_uint index, const Sampler& sampler) {
    if (session_.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE)
        throw Unsupported("the device has no samplers");
    cl_int code = CL_SUCCESS;
    cl_sampler handle = clCreateSampler(session_.context(), sampler.normalized ? CL_TRUE : CL_FALSE,
                                        constant_named(sampler.addressing, addressing_modes(), CL_ADDRESS_NONE),
                                        constant_named(sampler.filter, filter_modes(), CL_FILTER_NEAREST), &code);
    require_success(code, "clCreateSampler");
    samplers_.emplace_back(handle);
    set(index, sizeof(cl_sampler), &handle);
}

void Launcher::enqueue(std::vector<cl_mem> buffers, Stopwatch& watch) {
    for (std::uint64_t time = 0; time < launch_.times; ++time) {
        for (cl_uint index = 0; index < launch_.arguments.size(); ++index) {
            const ScriptArgument& argument = launch_.arguments[index];
            if (argument.kind == Kind::buffer || argument.kind == Kind::constant_buffer)
                set(index, sizeof(cl_mem), &buffers.at(argument.buffer));
        }
        const cl_int code =
            session_.queue.enqueueNDRangeKernel(kernel_, range_of(launch_.offset), range_of(launch_.global),
                                                range_of(launch_.local), nullptr, watch.event());
        if (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_OUT_OF_RESOURCES) {
            // Some drivers launch more work-items than they promise for a kernel, so this is asked only of a refusal.
            require_within(items_in_group(launch_), kernel_info<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE),
                           "work-items in a group of this kernel");
        }
        require_success(code, "clEnqueueNDRangeKernel");
        for (std::size_t at = 1; at < launch_.rotate.size(); ++at)
            std::swap(buffers.at(launch_.rotate[at - 1]), buffers.at(launch_.rotate[at]));
    }
}

} // namespace clport
