#include "platform/machine.hpp"

#include <sched.h>
#include <unistd.h>

namespace clport {

std::size_t processors() {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

std::uint64_t installed_memory() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
}

std::size_t page_size() {
    return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

} // namespace clport
