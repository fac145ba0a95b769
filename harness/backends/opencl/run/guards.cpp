#include "device/run/guards.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <system_error>

namespace clport {
namespace {

std::atomic<const GuardTrap*> active_trap;

/// Read as half, float or double these are numbers of ordinary size, which `y[i] += x[i]` does not leave unchanged.
std::byte canary(std::size_t buffer, std::size_t position) {
    const std::size_t noise = (buffer + 1) * 37 + position / 2 * 11;
    return static_cast<std::byte>(position % 2 == 1 ? 0x40 : 0x11 + noise % 0xDD);
}

std::size_t round_up(std::size_t size, std::size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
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

GuardedMemory::GuardedMemory(std::size_t buffer, std::size_t size, std::size_t alignment) : buffer_(buffer) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t padded = round_up(size, alignment);
    const std::size_t usable = round_up(padded, page);
    // Guards take addresses and no memory, so they can be wide enough for an index that is off by whole rows.
    const std::size_t guard = std::max(usable, std::size_t{16} << 20);
    void* start = mmap(nullptr, usable + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), "cannot allocate a buffer");
    mapping_ = {static_cast<std::byte*>(start), usable + 2 * guard};
    const Bytes open = mapping_.subspan(guard, usable);
    if (mprotect(open.data(), open.size(), PROT_READ | PROT_WRITE) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot allocate a buffer");
    bytes_ = open.subspan(usable - padded, size);
    canaries_ = {open.first(usable - padded), open.last(padded - size)};
    canaries_.paint(buffer);
}

GuardedMemory::~GuardedMemory() {
    munmap(mapping_.data(), mapping_.size());
}

std::optional<BufferByte> GuardedMemory::overrun_at(const void* address) const {
    const auto distance = [&](Bytes from) {
        return reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(from.data());
    };
    if (distance(mapping_) < 0 || distance(mapping_) >= std::ssize(mapping_))
        return std::nullopt;
    return BufferByte{buffer_, damage().value_or(distance(bytes_))};
}

GuardTrap::GuardTrap(std::vector<const GuardedMemory*> memories, LastWords& words)
    : memories_(std::move(memories)), words_(words) {
    active_trap = this;
    words_.cause = LastWords::Cause::untold;
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previous_);
}

GuardTrap::~GuardTrap() {
    sigaction(SIGSEGV, &previous_, nullptr);
    words_.cause = LastWords::Cause::none;
    active_trap = nullptr;
}

void GuardTrap::on_fault(int signal, siginfo_t* info, void*) {
    // Of the work-items that fault at once, the first speaks and ends the process.
    static std::atomic_flag is_taken;
    while (is_taken.test_and_set())
        pause();
    const GuardTrap& trap = *active_trap;
    for (const GuardedMemory* memory : trap.memories_) {
        if (const auto byte = memory->overrun_at(info->si_addr)) {
            trap.words_ = {LastWords::Cause::guard, *byte};
            _exit(1);
        }
    }
    // x86 names no address when a vector instruction meets a misaligned one.
    trap.words_.cause = info->si_code == SI_KERNEL ? LastWords::Cause::refused_address : LastWords::Cause::stray_access;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace clport
