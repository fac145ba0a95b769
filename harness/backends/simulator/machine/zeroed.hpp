#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace clport::simulator {

struct FreeMemory {
    void operator()(void* memory) const { std::free(memory); }
};

template <class T>
using Zeroed = std::unique_ptr<T[], FreeMemory>;

/// Unlike a vector's, the pages of a large one cost nothing until they are written.
template <class T>
Zeroed<T> zeroed(std::size_t count) {
    void* memory = std::calloc(count + 1, sizeof(T));
    if (memory == nullptr)
        throw std::bad_alloc();
    return Zeroed<T>(static_cast<T*>(memory));
}

} // namespace clport::simulator
