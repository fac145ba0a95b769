#include "backends/opencl/run/session.hpp"

#include <fmt/format.h>

namespace clport {

const Session& session_for(const DeviceAddress& address) {
    static std::map<const OpenDevice*, Session> sessions;
    const OpenDevice& open = open_device(address);
    if (const auto found = sessions.find(&open); found != sessions.end())
        return found->second;
    cl_int code = CL_SUCCESS;
    const cl::CommandQueue queue(clCreateCommandQueue(open.context(), open.device(), CL_QUEUE_PROFILING_ENABLE, &code));
    require_success(code, "clCreateCommandQueue");
    return sessions[&open] = {open.device, open.context, queue};
}

void require_within(std::uint64_t needed, std::uint64_t limit, std::string_view what) {
    if (needed > limit)
        throw Unsupported(fmt::format("the case needs {} {}, and the device allows {}", needed, what, limit));
}

cl_uint constant_named(const std::string& name, const Strings& names, cl_uint first) {
    return first + static_cast<cl_uint>(std::ranges::find(names, name) - names.begin());
}

} // namespace clport
