#pragma once

#include "protocol/device_build.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include <stdexcept>

namespace clport {

/// Such as "CL_OUT_OF_RESOURCES".
std::string error_name(cl_int code);

/// Throws std::runtime_error, which names the call and the error, unless `code` is CL_SUCCESS.
void require_success(cl_int code, std::string_view call);

template <class T>
T device_info(const cl::Device& device, cl_device_info name) {
    T value{};
    require_success(device.getInfo(name, &value), "clGetDeviceInfo");
    return value;
}

/// Empty where the driver has none.
std::vector<cl::Platform> all_platforms();
std::vector<cl::Device> devices_of(const cl::Platform& platform);

struct OpenDevice {
    cl::Device device;
    cl::Context context;
};

/// Opened once, and kept for the worker's life.
const OpenDevice& open_device(const DeviceAddress& address);

struct BuiltProgram {
    cl::Program program;
    /// CL_SUCCESS, or the error with which the driver refused the source or the options.
    cl_int status = CL_SUCCESS;
    std::string log;
};

/// The last few programs are kept, so that a program's cases share one build.
BuiltProgram built_program(const DeviceBuild& build);

} // namespace clport
