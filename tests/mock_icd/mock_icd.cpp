// An ICD that is a real driver in all but one call, which fails, hangs or crashes.
//
//   MOCK_ICD_DRIVER  the real driver's library
//   MOCK_ICD_CALL    the call to spoil: a name such as clFinish, or a line of the trace for that site alone
//   MOCK_ICD_FAULT   fail, hang, crash, or recode: make the call, and give CL_OUT_OF_RESOURCES for any error
//   MOCK_ICD_TRACE   a file that gets a line for every call: its name, what it asks if it is a query, and its site

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace {

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::uintptr_t module_of(const void* address) {
    Dl_info found{};
    dladdr(address, &found);
    return reinterpret_cast<std::uintptr_t>(found.dli_fbase);
}

/// Tells apart the paths through the program that lead to a call, in the same way in every process.
std::uint64_t call_site() {
    const std::uintptr_t program = module_of(reinterpret_cast<void*>(getauxval(AT_ENTRY)));
    std::array<void*, 64> frames{};
    const int count = backtrace(frames.data(), static_cast<int>(frames.size()));
    std::uint64_t site = 0;
    for (int i = 0; i < count; ++i) {
        if (module_of(frames[i]) == program)
            site = site * 1'000'003 + (reinterpret_cast<std::uintptr_t>(frames[i]) - program);
    }
    return site;
}

/// Returns only if the call is to work, or to fail.
bool must_fail(const std::string& call, cl_uint query = 0) {
    const std::string trace = setting("MOCK_ICD_TRACE");
    const std::string spoiled = setting("MOCK_ICD_CALL");
    if (trace.empty() && !spoiled.starts_with(call))
        return false;
    const std::string line = call + " " + std::to_string(query) + " " + std::to_string(call_site());
    if (!trace.empty())
        std::ofstream(trace, std::ios::app) << line + "\n";
    if (spoiled != call && spoiled != line)
        return false;
    while (setting("MOCK_ICD_FAULT") == "hang")
        pause();
    if (setting("MOCK_ICD_FAULT") == "crash") {
        std::signal(SIGSEGV, SIG_DFL);
        std::raise(SIGSEGV);
    }
    return true;
}

/// The param_name of a call such as clGetDeviceInfo, which is always the fourth from the end.
template <class... Arguments>
cl_uint query_in(const std::string& call, const std::tuple<Arguments...>& arguments) {
    if constexpr (sizeof...(Arguments) >= 5) {
        [[maybe_unused]] const auto name = std::get<sizeof...(Arguments) - 4>(arguments);
        if constexpr (std::is_same_v<decltype(name), const cl_uint>)
            return call.ends_with("Info") ? name : 0;
    }
    return 0;
}

template <int Unique, class Result, class... Arguments>
void intercept(Result (*&entry)(Arguments...), const char* name) {
    static const auto real = entry;
    static const std::string call = name;
    entry = [](Arguments... arguments) -> Result {
        if (!must_fail(call, query_in(call, std::tuple(arguments...))))
            return real(arguments...);
        if constexpr (std::is_pointer_v<Result>) {
            if (cl_int* error = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)))
                *error = CL_OUT_OF_RESOURCES;
            return nullptr;
        } else {
            return setting("MOCK_ICD_FAULT") == "recode" && real(arguments...) == CL_SUCCESS ? CL_SUCCESS
                                                                                             : CL_OUT_OF_RESOURCES;
        }
    };
}

/// All of a driver's objects point at one table, so changing it in place reaches every call.
void intercept_all(cl_icd_dispatch& table) {
    const auto start = reinterpret_cast<std::uintptr_t>(&table);
    const std::uintptr_t page = start - start % sysconf(_SC_PAGESIZE);
    mprotect(reinterpret_cast<void*>(page), start - page + sizeof table, PROT_READ | PROT_WRITE);
#define INTERCEPT(call) intercept<__LINE__>(table.call, #call)
    INTERCEPT(clGetPlatformInfo);
    INTERCEPT(clGetDeviceIDs);
    INTERCEPT(clGetDeviceInfo);
    INTERCEPT(clCreateContext);
    INTERCEPT(clCreateCommandQueue);
    INTERCEPT(clCreateProgramWithSource);
    INTERCEPT(clBuildProgram);
    INTERCEPT(clGetProgramInfo);
    INTERCEPT(clGetProgramBuildInfo);
    INTERCEPT(clCreateKernel);
    INTERCEPT(clGetKernelWorkGroupInfo);
    INTERCEPT(clSetKernelArg);
    INTERCEPT(clCreateBuffer);
    INTERCEPT(clCreateSubBuffer);
    INTERCEPT(clGetSupportedImageFormats);
    INTERCEPT(clCreateImage);
    INTERCEPT(clCreateSampler);
    INTERCEPT(clEnqueueWriteBuffer);
    INTERCEPT(clEnqueueReadBuffer);
    INTERCEPT(clEnqueueWriteImage);
    INTERCEPT(clEnqueueReadImage);
    INTERCEPT(clEnqueueMapBuffer);
    INTERCEPT(clEnqueueUnmapMemObject);
    INTERCEPT(clEnqueueNDRangeKernel);
    INTERCEPT(clWaitForEvents);
    INTERCEPT(clGetEventInfo);
    INTERCEPT(clGetEventProfilingInfo);
    INTERCEPT(clFinish);
    INTERCEPT(clRetainDevice);
    INTERCEPT(clReleaseDevice);
    INTERCEPT(clRetainContext);
    INTERCEPT(clReleaseContext);
    INTERCEPT(clRetainCommandQueue);
    INTERCEPT(clReleaseCommandQueue);
    INTERCEPT(clRetainProgram);
    INTERCEPT(clReleaseProgram);
    INTERCEPT(clRetainKernel);
    INTERCEPT(clReleaseKernel);
    INTERCEPT(clRetainMemObject);
    INTERCEPT(clReleaseMemObject);
    INTERCEPT(clRetainSampler);
    INTERCEPT(clReleaseSampler);
    INTERCEPT(clRetainEvent);
    INTERCEPT(clReleaseEvent);
#undef INTERCEPT
}

void* real_function(const char* name) {
    static void* const driver = dlopen(setting("MOCK_ICD_DRIVER").c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    return reinterpret_cast<void* (*)(const char*)>(dlsym(driver, "clGetExtensionFunctionAddress"))(name);
}

cl_int platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    if (must_fail("clIcdGetPlatformIDsKHR"))
        return CL_OUT_OF_HOST_MEMORY;
    const cl_int code =
        reinterpret_cast<decltype(&platform_ids)>(real_function("clIcdGetPlatformIDsKHR"))(room, platforms, count);
    static bool is_intercepted = false;
    if (code == CL_SUCCESS && platforms != nullptr && !std::exchange(is_intercepted, true))
        intercept_all(**reinterpret_cast<cl_icd_dispatch**>(platforms[0]));
    return code;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
    return name == std::string("clIcdGetPlatformIDsKHR") ? reinterpret_cast<void*>(platform_ids) : real_function(name);
}
