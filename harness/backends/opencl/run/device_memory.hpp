#pragma once

#include "backends/opencl/run/guards.hpp"
#include "backends/opencl/run/session.hpp"
#include "backends/opencl/run/stopwatch.hpp"

namespace clport {

/// A buffer or an image of a script, on the device. Transfers are complete once their Stopwatch has waited.
class DeviceMemory {
public:
    virtual ~DeviceMemory() = default;

    /// What a kernel is given.
    virtual cl_mem handle() const = 0;
    virtual void download(Bytes destination, Stopwatch& watch) = 0;
};

class DeviceImage : public DeviceMemory {
public:
    /// Throws Unsupported.
    DeviceImage(const Session& session, const ScriptBuffer& spec, Bytes contents, Stopwatch& watch);

    cl_mem handle() const override { return image_(); }
    void download(Bytes destination, Stopwatch& watch) override;

private:
    const Session& session_;
    std::array<std::size_t, 3> region_{1, 1, 1};
    cl::Buffer storage_;
    cl::Memory image_;
};

/// A buffer between guards, whose contents move in one way.
class DeviceBuffer : public DeviceMemory {
public:
    /// `index` is its place in the script. Throws Unsupported.
    DeviceBuffer(const Session& session, std::size_t index, TransferWay way, Bytes contents, Stopwatch& watch);

    cl_mem handle() const override { return visible_(); }
    void download(Bytes destination, Stopwatch& watch) override;

    /// A sub-buffer. Throws Unsupported.
    cl::Buffer range(std::uint64_t offset, std::uint64_t size);

    /// Its memory, if that lies between guard pages.
    const GuardedMemory* guarded_memory() const { return has_guard_pages_ ? &*host_ : nullptr; }
    /// The nearest byte outside it that was written.
    std::optional<std::int64_t> overrun();
    /// The first byte that is not as in the contents that it was made with.
    std::optional<std::int64_t> first_change();
    /// Whether a change reached the host's memory with no read. Nothing where that cannot be told.
    std::optional<bool> shares_host_memory();

private:
    void allocate();
    void upload(Stopwatch& watch);
    void move_margins(bool to_device, Bytes both);
    /// Copies between `bytes` and a mapping of the buffer.
    void copy_mapped(cl_map_flags direction, Bytes bytes, Stopwatch& watch);

    const Session& session_;
    std::size_t index_;
    TransferWay way_;
    Bytes contents_;
    std::size_t alignment_;
    bool has_guard_pages_ = false;
    /// The canaries' size on each side, where they are a part of `whole_`.
    std::size_t margin_ = 0;
    std::optional<GuardedMemory> host_;
    cl::Buffer whole_;
    cl::Buffer visible_;
};

} // namespace clport
