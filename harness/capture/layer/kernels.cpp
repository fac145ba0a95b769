#include "capture/layer/objects.hpp"

#include <climits>

namespace clport {
namespace {

void add_kernel(cl_kernel kernel, cl_program program, const std::string& name) {
    KernelState state{.kernel = {program_id(program), name}, .has_source = has_source(program)};
    state.tally = &recorder().tally.of(state.kernel);
    const CaptureSettings& settings = recorder().settings;
    state.quota = !settings.chooses(name) ? 0 : settings.keeps_smallest ? UINT_MAX : settings.launches;
    Kernels::all().add(kernel, std::move(state));
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
    cl_kernel kernel = driver.clCreateKernel(program, name, status);
    if (kernel != nullptr)
        attempt([&] { add_kernel(kernel, program, name); });
    return kernel;
}

cl_int create_all_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count_out) {
    cl_uint own_count = 0;
    cl_uint* const count = count_out != nullptr ? count_out : &own_count;
    const cl_int status = driver.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *count; ++i) {
        attempt([&] {
            add_kernel(kernels[i], program, query_text(driver.clGetKernelInfo, kernels[i], CL_KERNEL_FUNCTION_NAME));
        });
    }
    return status;
}

cl_kernel clone_kernel(cl_kernel original, cl_int* status) {
    cl_kernel kernel = driver.clCloneKernel(original, status);
    if (const KernelState* state = Kernels::all().find(original); state != nullptr && kernel != nullptr)
        attempt([&] { Kernels::all().add(kernel, *state); });
    return kernel;
}

/// Null once no more launches of the kernel are to be kept.
KernelState* wanted_kernel(cl_kernel kernel, cl_int status) {
    KernelState* const state = status == CL_SUCCESS ? Kernels::all().find(kernel) : nullptr;
    return state != nullptr && state->is_wanted() ? state : nullptr;
}

void note_argument(KernelState& state, cl_uint index, size_t size, const void* value, bool is_shared_pointer) {
    attempt([&] {
        state.arguments.resize(std::max<std::size_t>(state.arguments.size(), index + 1));
        state.is_shared_pointer.resize(state.arguments.size());
        state.arguments[index] = {size, value != nullptr ? std::string(static_cast<const char*>(value), size) : ""};
        state.is_shared_pointer[index] = is_shared_pointer;
    });
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const cl_int status = driver.clSetKernelArg(kernel, index, size, value);
    if (KernelState* state = wanted_kernel(kernel, status))
        note_argument(*state, index, size, value, false);
    return status;
}

cl_int set_shared_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
    const cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (KernelState* state = wanted_kernel(kernel, status))
        note_argument(*state, index, sizeof pointer, nullptr, pointer != nullptr);
    return status;
}

cl_int set_execution_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void* value) {
    const cl_int status = driver.clSetKernelExecInfo(kernel, name, size, value);
    if (KernelState* state = wanted_kernel(kernel, status)) {
        if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
            state->reaches_shared_memory = size != 0;
        else if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
            state->reaches_shared_memory |= *static_cast<const cl_bool*>(value) != CL_FALSE;
    }
    return status;
}

} // namespace

void hook_kernels(cl_icd_dispatch& table) {
    table.clCreateKernel = create_kernel;
    table.clCreateKernelsInProgram = create_all_kernels;
    table.clCloneKernel = clone_kernel;
    table.clSetKernelArg = set_argument;
    table.clSetKernelArgSVMPointer = set_shared_pointer;
    table.clSetKernelExecInfo = set_execution_info;
    Kernels::hook_references<&cl_icd_dispatch::clRetainKernel, &cl_icd_dispatch::clReleaseKernel, driver>(table);
}

} // namespace clport
