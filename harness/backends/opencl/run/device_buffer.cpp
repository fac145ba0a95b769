#include "backends/opencl/run/device_memory.hpp"

#include <fmt/format.h>

#include <cstring>

namespace clport {
namespace {

constexpr std::size_t canary_size = 16 << 10;

} // namespace

DeviceBuffer::DeviceBuffer(const Session& session, std::size_t index, TransferWay way, Bytes contents, Stopwatch& watch)
    : session_(session), index_(index), way_(way), contents_(contents),
      alignment_(std::max<std::size_t>(session.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1)) {
    const auto largest = session.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    require_within(contents.size(), largest, "bytes in one buffer");
    const auto type = session.info<cl_device_type>(CL_DEVICE_TYPE);
    const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    // Oclgrind claims every type. It finds overruns by itself, and canaries would hide them from it.
    const bool is_simulator = is_cpu && (type & CL_DEVICE_TYPE_GPU) != 0;
    has_guard_pages_ = is_cpu && !is_simulator && way != TransferWay::copy_host_ptr && way != TransferWay::map;
    const std::size_t margin = std::max(canary_size, alignment_);
    if (!is_simulator && !has_guard_pages_ && contents.size() + 2 * margin <= largest)
        margin_ = margin;

    allocate();
    upload(watch);
    visible_ = margin_ > 0 ? range(0, contents.size()) : whole_;
}

void DeviceBuffer::allocate() {
    const std::size_t size = contents_.size() + 2 * margin_;
    cl_mem_flags flags = CL_MEM_READ_WRITE;
    if (way_ == TransferWay::map) {
        flags |= CL_MEM_ALLOC_HOST_PTR;
    } else if (way_ == TransferWay::copy_host_ptr || way_ == TransferWay::use_host_ptr) {
        flags |= way_ == TransferWay::use_host_ptr ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
        // Drivers of GPUs share only memory that starts on a page.
        host_.emplace(index_, size, has_guard_pages_ ? alignment_ : std::max<std::size_t>(alignment_, 4096));
        std::memcpy(host_->bytes().data() + margin_, contents_.data(), contents_.size());
    } else if (has_guard_pages_) {
        flags |= CL_MEM_USE_HOST_PTR;
        host_.emplace(index_, size, alignment_);
    }
    cl_int code = CL_SUCCESS;
    whole_ = cl::Buffer(session_.context, flags, size, host_ ? host_->bytes().data() : nullptr, &code);
    require_success(code, "clCreateBuffer");
    if (way_ == TransferWay::copy_host_ptr)
        host_.reset();
}

void DeviceBuffer::upload(Stopwatch& watch) {
    std::vector<std::byte> both(2 * margin_);
    Canaries{Bytes(both).first(margin_), Bytes(both).last(margin_)}.paint(index_);
    move_margins(true, both);
    if (way_ == TransferWay::map) {
        copy_mapped(CL_MAP_WRITE, contents_, watch);
    } else if (way_ == TransferWay::copy || way_ == TransferWay::async) {
        require_success(session_.queue.enqueueWriteBuffer(whole_, way_ == TransferWay::copy ? CL_TRUE : CL_FALSE,
                                                          margin_, contents_.size(), contents_.data(), nullptr,
                                                          watch.event()),
                        "clEnqueueWriteBuffer");
    }
}

void DeviceBuffer::download(Bytes destination, Stopwatch& watch) {
    if (way_ == TransferWay::map || way_ == TransferWay::use_host_ptr) {
        copy_mapped(CL_MAP_READ, destination, watch);
        return;
    }
    require_success(session_.queue.enqueueReadBuffer(whole_, way_ == TransferWay::async ? CL_FALSE : CL_TRUE, margin_,
                                                     destination.size(), destination.data(), nullptr, watch.event()),
                    "clEnqueueReadBuffer");
}

void DeviceBuffer::copy_mapped(cl_map_flags direction, Bytes bytes, Stopwatch& watch) {
    cl_int code = CL_SUCCESS;
    void* mapped = session_.queue.enqueueMapBuffer(whole_, CL_TRUE, direction, margin_, bytes.size(), nullptr,
                                                   watch.event(), &code);
    require_success(code, "clEnqueueMapBuffer");
    if (direction == CL_MAP_WRITE)
        std::memcpy(mapped, bytes.data(), bytes.size());
    else
        std::memcpy(bytes.data(), mapped, bytes.size());
    require_success(session_.queue.enqueueUnmapMemObject(whole_, mapped, nullptr, watch.event()),
                    "clEnqueueUnmapMemObject");
}

void DeviceBuffer::move_margins(bool to_device, Bytes both) {
    for (std::size_t side = 0; side < 2 && margin_ > 0; ++side) {
        const std::size_t offset = side * (margin_ + contents_.size());
        std::byte* bytes = both.data() + side * margin_;
        if (to_device) {
            require_success(session_.queue.enqueueWriteBuffer(whole_, CL_TRUE, offset, margin_, bytes),
                            "clEnqueueWriteBuffer");
        } else {
            require_success(session_.queue.enqueueReadBuffer(whole_, CL_TRUE, offset, margin_, bytes),
                            "clEnqueueReadBuffer");
        }
    }
}

cl::Buffer DeviceBuffer::range(std::uint64_t offset, std::uint64_t size) {
    if (offset % alignment_ != 0) {
        throw Unsupported(fmt::format("a range starts at byte {} of its buffer, and the device needs a multiple of {}",
                                      offset, alignment_));
    }
    const cl_buffer_region region{margin_ + offset, size};
    cl_int code = CL_SUCCESS;
    cl::Buffer part = whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    require_success(code, "clCreateSubBuffer");
    return part;
}

std::optional<std::int64_t> DeviceBuffer::overrun() {
    if (has_guard_pages_)
        return host_->damage();
    std::vector<std::byte> both(2 * margin_);
    move_margins(false, both);
    return Canaries{Bytes(both).first(margin_), Bytes(both).last(margin_)}.damage(index_, contents_.size());
}

std::optional<std::int64_t> DeviceBuffer::first_change() {
    std::vector<std::byte> part(std::min(contents_.size(), std::size_t{8} << 20));
    for (std::size_t at = 0; at < contents_.size(); at += part.size()) {
        part.resize(std::min(part.size(), contents_.size() - at));
        require_success(session_.queue.enqueueReadBuffer(whole_, CL_TRUE, margin_ + at, part.size(), part.data()),
                        "clEnqueueReadBuffer");
        if (std::memcmp(part.data(), &contents_[at], part.size()) != 0)
            return std::mismatch(part.begin(), part.end(), &contents_[at]).second - contents_.data();
    }
    return std::nullopt;
}

std::optional<bool> DeviceBuffer::shares_host_memory() {
    if (way_ != TransferWay::use_host_ptr)
        return std::nullopt;
    // Looked at before any read, which may bring the host's copy up to date.
    if (std::memcmp(host_->bytes().data() + margin_, contents_.data(), contents_.size()) != 0)
        return true;
    return first_change() ? std::optional(false) : std::nullopt;
}

} // namespace clport
