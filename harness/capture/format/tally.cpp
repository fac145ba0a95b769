#include "capture/format/tally.hpp"

#include "support/hash.hpp"

#include <array>
#include <stdexcept>

namespace clport {

/// All zeros is the state at the start.
struct Tally::Counts {
    std::atomic<std::uint64_t> serial;
    std::atomic<std::uint64_t> bytes;
    std::atomic<bool> layer_loaded;
    std::atomic<bool> has_trouble;
    std::array<char, 512> trouble;
    std::array<KernelTally, 65536> kernels;
};

static_assert(std::atomic<std::uint64_t>::is_always_lock_free, "a lock would not be shared between processes");

Tally::Tally(const Capture& capture) : file_(capture.tally_file(), sizeof(Counts)) {}

Tally::Counts& Tally::counts() const {
    return *reinterpret_cast<Counts*>(file_.data());
}

KernelTally& Tally::of(const CapturedKernel& kernel) const {
    const std::uint64_t key = std::stoull(hash_of(kernel.program + kernel.name).substr(0, 15), nullptr, 16) + 1;
    auto& slots = counts().kernels;
    for (std::size_t step = 0; step < slots.size(); ++step) {
        KernelTally& slot = slots[(key + step) % slots.size()];
        if (std::uint64_t found = 0; slot.key.compare_exchange_strong(found, key) || found == key)
            return slot;
    }
    throw std::length_error("the application has more than 65,536 kernels");
}

std::uint64_t Tally::next_serial() const {
    return ++counts().serial;
}

bool Tally::reserve(std::uint64_t bytes, std::uint64_t limit) const {
    for (std::uint64_t used = counts().bytes; used + bytes <= limit;) {
        if (counts().bytes.compare_exchange_weak(used, used + bytes))
            return true;
    }
    return false;
}

void Tally::give_back(std::uint64_t bytes) const {
    counts().bytes -= bytes;
}

void Tally::note_layer_loaded() const {
    counts().layer_loaded = true;
}

bool Tally::layer_was_loaded() const {
    return counts().layer_loaded;
}

void Tally::note_trouble(std::string_view message) const {
    if (!counts().has_trouble.exchange(true))
        message.copy(counts().trouble.data(), counts().trouble.size() - 1);
}

std::string Tally::trouble() const {
    return counts().trouble.data();
}

} // namespace clport
