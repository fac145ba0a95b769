#include "capture/layer/snapshot.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// The arguments of clEnqueueNDRangeKernel.
struct Request {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t* offset;
    const size_t* global;
    const size_t* local;
    cl_uint awaited_count;
    const cl_event* awaited;
    cl_event* event;

    /// A faulty request goes to the driver untouched, which gives its own error.
    bool is_well_formed() const {
        return queue != nullptr && dimensions >= 1 && dimensions <= 3 && global != nullptr &&
               (awaited_count == 0) == (awaited == nullptr);
    }

    std::vector<size_t> sizes(const size_t* first) const {
        return {first, first + (first != nullptr ? dimensions : 0)};
    }
};

class KeptLaunch {
public:
    KeptLaunch(const Request& request, const KernelState& state) : request_(request), state_(state) {}

    /// `send` takes the three last parameters of an enqueueing call.
    cl_int enqueue(const auto& send) {
        std::vector<cl_event> awaited(request_.awaited, request_.awaited + request_.awaited_count);
        const bool is_prepared = attempt([&] { prepare(awaited); });
        if (snapshot_)
            awaited = snapshot_->wait_list();
        cl_event own = nullptr;
        const cl_int status =
            send(static_cast<cl_uint>(awaited.size()), awaited.empty() ? nullptr : awaited.data(), &own);
        if (status != CL_SUCCESS) {
            recorder().tally.give_back(reserved_);
            attempt([&] { recorder().capture.discard(launch_); });
            return status;
        }
        if (is_prepared && recorder().settings.keeps_smallest)
            replace_larger();
        Event event(own);
        const bool reads_outputs =
            is_prepared && launch_.obstacle.empty() && attempt([&] { snapshot_->read_outputs(own); });
        if (request_.event != nullptr)
            *request_.event =
                reads_outputs ? stand_in_for(std::move(event), snapshot_->share_last_event()) : event.release();
        return status;
    }

private:
    /// Two threads may both keep a launch. `clport record` then chooses between them.
    void replace_larger() const {
        KernelTally& tally = *state_.tally;
        if (const std::uint64_t least = tally.least_size; least != 0 && least <= size_of(launch_))
            return;
        tally.least_size = size_of(launch_);
        recorder().tally.give_back(tally.least_reserved.exchange(reserved_));
        if (const std::uint64_t serial = tally.least_serial.exchange(launch_.serial); serial != 0)
            attempt([&] { recorder().capture.discard({.serial = serial}); });
    }

    void prepare(std::span<const cl_event> awaited) {
        launch_ = {.serial = recorder().tally.next_serial(),
                   .kernel = state_.kernel,
                   .global = request_.sizes(request_.global),
                   .local = request_.sizes(request_.local),
                   .offset = request_.sizes(request_.offset)};
        try {
            read_inputs(awaited);
        } catch (const std::runtime_error& error) {
            launch_.obstacle = fmt::format("its data could not be captured: {}", error.what());
        }
        recorder().capture.store(launch_);
    }

    void read_inputs(std::span<const cl_event> awaited) {
        launch_.device =
            describe_device(query<cl_device_id>(driver.clGetCommandQueueInfo, request_.queue, CL_QUEUE_DEVICE));
        std::vector<cl_mem> handles = describe_arguments(state_.arguments, launch_);
        if (state_.reaches_shared_memory || contains(state_.is_shared_pointer, true))
            launch_.obstacle = "it uses shared virtual memory";
        else if (!state_.has_source)
            launch_.obstacle = "the source of its program is not known";
        else if (reserve_room())
            snapshot_.emplace(request_.queue, std::move(handles), launch_).read_inputs(awaited);
    }

    bool reserve_room() {
        constexpr double mebibyte = 1 << 20;
        std::uint64_t size = 0;
        for (const CapturedMemory& memory : launch_.memories)
            size += 2 * memory.size;
        const std::uint64_t limit = recorder().settings.max_bytes;
        if (recorder().tally.reserve(size, limit))
            reserved_ = size;
        else
            launch_.obstacle = fmt::format("its {:.4g} MiB of data would take the recording past --max-size {:g}",
                                           static_cast<double>(size) / mebibyte, static_cast<double>(limit) / mebibyte);
        return launch_.obstacle.empty();
    }

    const Request& request_;
    const KernelState& state_;
    CapturedLaunch launch_;
    std::uint64_t reserved_ = 0;
    std::optional<Snapshot> snapshot_;
};

bool is_smallest_so_far(const Request& request, const KernelState& state) {
    CapturedLaunch launch{.global = request.sizes(request.global)};
    const std::uint64_t least = state.tally->least_size;
    return least == 0 || (attempt([&] { describe_arguments(state.arguments, launch); }) && size_of(launch) < least);
}

bool take_place(const KernelState& state) {
    for (unsigned taken = state.tally->taken; taken < state.quota;) {
        if (state.tally->taken.compare_exchange_weak(taken, taken + 1))
            return true;
    }
    return false;
}

cl_int launch(const Request& request, const auto& send) {
    const KernelState* const state = Kernels::all().find(request.kernel);
    const bool is_kept = state != nullptr && state->is_wanted() && request.is_well_formed() &&
                         (!recorder().settings.keeps_smallest || is_smallest_so_far(request, *state)) &&
                         take_place(*state);
    const cl_int status = is_kept ? KeptLaunch(request, *state).enqueue(send)
                                  : send(request.awaited_count, request.awaited, request.event);
    if (is_kept && status == CL_SUCCESS)
        ++state->tally->settled;
    else if (is_kept)
        --state->tally->taken;
    if (state != nullptr && status == CL_SUCCESS && state->tally->launches.fetch_add(1, std::memory_order_relaxed) == 0)
        attempt([&] { recorder().capture.store(state->kernel); });
    return status;
}

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global, const size_t* local, cl_uint count, const cl_event* awaited,
                     cl_event* event) {
    return launch({queue, kernel, dimensions, offset, global, local, count, awaited, event}, [&](auto... events) {
        return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, events...);
    });
}

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* awaited, cl_event* event) {
    const size_t one = 1;
    return launch({queue, kernel, 1, nullptr, &one, &one, count, awaited, event},
                  [&](auto... events) { return driver.clEnqueueTask(queue, kernel, events...); });
}

} // namespace

void hook_launches(cl_icd_dispatch& table) {
    table.clEnqueueNDRangeKernel = enqueue_range;
    table.clEnqueueTask = enqueue_task;
}

} // namespace clport
