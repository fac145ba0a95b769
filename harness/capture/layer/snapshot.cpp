#include "capture/layer/snapshot.hpp"

#include <array>

namespace clport {
namespace {

/// Some drivers copy with aligned vector instructions.
constexpr std::size_t alignment = 128;

struct MemoryRelease {
    void operator()(cl_mem memory) const { driver.clReleaseMemObject(memory); }
};
using Buffer = std::unique_ptr<_cl_mem, MemoryRelease>;

Buffer create_buffer(cl_context context, std::size_t size, void* content) {
    cl_int status = CL_SUCCESS;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (content != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
    Buffer buffer(driver.clCreateBuffer(context, flags, size, content, &status));
    require_success(status);
    return buffer;
}

/// The snapshots that the device may still be writing.
struct Unfinished {
    std::mutex mutex;
    std::vector<Snapshot::Reads> all;
};

Unfinished& unfinished() {
    static auto* const instance = new Unfinished;
    return *instance;
}

void release_finished() {
    std::vector<Snapshot::Reads> released_after_unlocking;
    const std::lock_guard lock(unfinished().mutex);
    for (Snapshot::Reads& reads : unfinished().all) {
        if (reads.file->data()[outputs_read_at] != 0)
            released_after_unlocking.push_back(std::move(reads));
    }
    std::erase_if(unfinished().all, [](const Snapshot::Reads& reads) { return reads.file == nullptr; });
}

Event another_reference(cl_event event) {
    driver.clRetainEvent(event);
    return Event(event);
}

} // namespace

Snapshot::Snapshot(cl_command_queue queue, std::vector<cl_mem> handles, CapturedLaunch& launch)
    : queue_(queue), context_(query<cl_context>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
      handles_(std::move(handles)), launch_(launch) {
    std::size_t size = alignment;
    for (CapturedMemory& memory : launch.memories) {
        const std::size_t room = (memory.size + alignment - 1) / alignment * alignment;
        memory.before = size;
        memory.after = size + room;
        size += 2 * room;
    }
    reads_.file = std::make_unique<MappedFile>(recorder().capture.data_file(launch), size);
}

Snapshot::~Snapshot() {
    attempt([&] {
        const std::lock_guard lock(unfinished().mutex);
        unfinished().all.push_back(std::move(reads_));
    });
    attempt(release_finished);
}

void Snapshot::read_inputs(std::span<const cl_event> gates) {
    gates_.assign(gates.begin(), gates.end());
    read_all(&CapturedMemory::before, inputs_read_at);
}

void Snapshot::read_outputs(cl_event launch) {
    reads_.events.push_back(another_reference(launch));
    read_all(&CapturedMemory::after, outputs_read_at);
}

std::vector<cl_event> Snapshot::wait_list() const {
    std::vector<cl_event> events = gates_;
    if (!reads_.events.empty())
        events.push_back(reads_.events.back().get());
    return events;
}

Event Snapshot::share_last_event() const {
    return another_reference(reads_.events.back().get());
}

void Snapshot::enqueue(const auto& command) {
    const std::vector<cl_event> awaited = wait_list();
    cl_event event = nullptr;
    require_success(command(static_cast<cl_uint>(awaited.size()), awaited.empty() ? nullptr : awaited.data(), &event));
    reads_.events.emplace_back(event);
}

void Snapshot::read_all(std::size_t CapturedMemory::*place, std::size_t done_at) {
    for (std::size_t i = 0; i < handles_.size(); ++i)
        read(handles_[i], launch_.memories[i], reads_.file->data() + launch_.memories[i].*place);
    char one = 1;
    read_buffer(create_buffer(context_, 1, &one).get(), 1, reads_.file->data() + done_at);
}

void Snapshot::read(cl_mem handle, const CapturedMemory& memory, char* out) {
    constexpr std::array<size_t, 3> origin{};
    const auto flags = query<cl_mem_flags>(driver.clGetMemObjectInfo, handle, CL_MEM_FLAGS);
    const size_t* const region = memory.image ? memory.image->region.data() : nullptr;
    if ((flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
        const Buffer copy = create_buffer(context_, memory.size, nullptr);
        enqueue([&](auto... events) {
            return memory.image ? driver.clEnqueueCopyImageToBuffer(queue_, handle, copy.get(), origin.data(), region,
                                                                    0, events...)
                                : driver.clEnqueueCopyBuffer(queue_, handle, copy.get(), 0, 0, memory.size, events...);
        });
        read_buffer(copy.get(), memory.size, out);
    } else if (memory.image) {
        enqueue([&](auto... events) {
            return driver.clEnqueueReadImage(queue_, handle, CL_FALSE, origin.data(), region, 0, 0, out, events...);
        });
    } else {
        read_buffer(handle, memory.size, out);
    }
}

void Snapshot::read_buffer(cl_mem handle, std::size_t size, char* out) {
    enqueue(
        [&](auto... events) { return driver.clEnqueueReadBuffer(queue_, handle, CL_FALSE, 0, size, out, events...); });
}

void hook_snapshots(cl_icd_dispatch& table) {
    // Our events hold their queue and context, which must not outlive the application's last reference.
    table.clReleaseCommandQueue = [](cl_command_queue queue) {
        attempt(release_finished);
        return driver.clReleaseCommandQueue(queue);
    };
    table.clReleaseContext = [](cl_context context) {
        attempt(release_finished);
        return driver.clReleaseContext(context);
    };
}

} // namespace clport
