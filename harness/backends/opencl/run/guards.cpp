#include "backends/opencl/run/guards.hpp"

#include "platform/machine.hpp"

#include <atomic>
#include <system_error>

namespace clport {
namespace {

/// Read as half, float or double these are numbers of ordinary size, which `y[i] += x[i]` does not leave unchanged.
std::byte canary(std::size_t buffer, std::size_t position) {
    const std::size_t noise = (buffer + 1) * 37 + position / 2 * 11;
    return static_cast<std::byte>(position % 2 == 1 ? 0x40 : 0x11 + noise % 0xDD);
}

std::size_t round_up(std::size_t size, std::size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

GuardedPages pages_for(std::size_t size) {
    const std::size_t usable = round_up(size, page_size());
    // Guards take addresses and no memory, so they can be wide enough for an index that is off by whole rows.
    return {usable, std::max(usable, std::size_t{16} << 20)};
}

} // namespace

void Canaries::paint(std::size_t buffer) const {
    for (const Bytes side : {before, after}) {
        for (std::size_t at = 0; at < side.size(); ++at)
            side[at] = canary(buffer, at);
    }
}

std::optional<std::int64_t> Canaries::damage(std::size_t buffer, std::uint64_t size) const {
    for (std::size_t at = 0; at < after.size(); ++at) {
        if (after[at] != canary(buffer, at))
            return static_cast<std::int64_t>(size + at);
    }
    for (std::size_t at = before.size(); at-- > 0;) {
        if (before[at] != canary(buffer, at))
            return -static_cast<std::int64_t>(before.size() - at);
    }
    return std::nullopt;
}

GuardedMemory::GuardedMemory(std::size_t buffer, std::size_t size, std::size_t alignment)
    : buffer_(buffer), pages_(pages_for(round_up(size, alignment))) {
    const std::size_t padded = round_up(size, alignment);
    const Bytes open = pages_.usable();
    bytes_ = open.subspan(open.size() - padded, size);
    canaries_ = {open.first(open.size() - padded), open.last(padded - size)};
    canaries_.paint(buffer);
}

std::optional<BufferByte> GuardedMemory::overrun_at(const void* address) const {
    const auto distance = [&](Bytes from) {
        return reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(from.data());
    };
    if (distance(pages_.with_guards()) < 0 || distance(pages_.with_guards()) >= std::ssize(pages_.with_guards()))
        return std::nullopt;
    return BufferByte{buffer_, damage().value_or(distance(bytes_))};
}

GuardTrap::GuardTrap(std::vector<const GuardedMemory*> memories, LastWords& words)
    : memories_(std::move(memories)), words_(words),
      trap_([this](const AccessFault& fault) { return leave_words(fault); }) {
    words_.cause = LastWords::Cause::untold;
}

GuardTrap::~GuardTrap() {
    words_.cause = LastWords::Cause::none;
}

bool GuardTrap::leave_words(const AccessFault& fault) const {
    for (const GuardedMemory* memory : memories_) {
        if (const auto byte = memory->overrun_at(fault.address)) {
            words_ = {LastWords::Cause::guard, *byte};
            return true;
        }
    }
    words_.cause = fault.is_refused ? LastWords::Cause::refused_address : LastWords::Cause::stray_access;
    return false;
}

} // namespace clport
