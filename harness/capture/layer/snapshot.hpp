#pragma once

#include "capture/layer/objects.hpp"

#include <span>

namespace clport {

/// Has the device copy a launch's memory objects into its data file. The reads are commands in the application's own
/// queue, each waiting for the one before, so they see what the kernel sees whatever holds the launch back: user
/// events, other queues or an unmap that is still to run.
class Snapshot {
public:
    /// Kept until the device has written the file's last byte. PoCL crashes when an error spreads to a command whose
    /// event nobody holds.
    struct Reads {
        std::unique_ptr<MappedFile> file;
        std::vector<Event> events;
    };

    /// Gives each of `launch.memories` its place in the file.
    Snapshot(cl_command_queue queue, std::vector<cl_mem> handles, CapturedLaunch& launch);
    ~Snapshot();
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    /// `gates` is the launch's own wait list. Every read waits for it too, since some drivers call off only the
    /// commands that wait for a failed event directly.
    void read_inputs(std::span<const cl_event> gates);
    void read_outputs(cl_event launch);

    /// For the next command: the gates, and the last command so far.
    std::vector<cl_event> wait_list() const;
    /// Another reference to the event of the last read.
    Event share_last_event() const;

private:
    void read_all(std::size_t CapturedMemory::*place, std::size_t done_at);
    void read(cl_mem handle, const CapturedMemory& memory, char* out);
    void read_buffer(cl_mem handle, std::size_t size, char* out);
    /// `command` takes the three last parameters of an enqueueing call.
    void enqueue(const auto& command);

    cl_command_queue queue_;
    cl_context context_;
    std::vector<cl_mem> handles_;
    const CapturedLaunch& launch_;
    Reads reads_;
    std::vector<cl_event> gates_;
};

} // namespace clport
