#pragma once

// What the hooks of one kind of object offer to the others.

#include "capture/layer/layer.hpp"
#include "capture/layer/tracked.hpp"

namespace clport {

/// The id of a program's last build; empty where the layer saw none.
std::string program_id(cl_program program);
bool has_source(cl_program program);

struct KernelState {
    CapturedKernel kernel;
    bool has_source = false;
    KernelTally* tally = nullptr;
    /// How many of its launches are to be kept.
    unsigned quota = 0;
    std::vector<CapturedArgument> arguments;
    /// For each argument, whether it was last set to a pointer into shared virtual memory.
    std::vector<bool> is_shared_pointer;
    bool reaches_shared_memory = false;

    bool is_wanted() const { return tally->settled.load(std::memory_order_relaxed) < quota; }
};

using Kernels = Tracked<cl_kernel, KernelState>;

/// Sets the launch's arguments, with the memory objects and samplers that they hold. Gives the handle of each of
/// `launch.memories`.
std::vector<cl_mem> describe_arguments(const std::vector<CapturedArgument>& arguments, CapturedLaunch& launch);

struct EventRelease {
    void operator()(cl_event event) const { driver.clReleaseEvent(event); }
};
using Event = std::unique_ptr<_cl_event, EventRelease>;

/// The event to give the application for a kept launch. It is `last`, so that nothing which waits for it can touch a
/// buffer that is still being read, but it tells the command type, the times and the failure of `launch`.
cl_event stand_in_for(Event launch, Event last);

} // namespace clport
