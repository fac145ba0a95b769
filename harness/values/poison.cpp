#include "values/poison.hpp"

namespace clport {
namespace {

std::byte poison_byte(Poison poison, std::uint64_t offset) {
    return static_cast<std::byte>(static_cast<std::uint16_t>(poison) >> (offset % 2 * 8));
}

} // namespace

void fill_with_poison(Bytes bytes, Poison poison) {
    for (std::size_t at = 0; at < bytes.size(); ++at)
        bytes[at] = poison_byte(poison, at);
}

std::vector<bool> poisoned_lanes(ConstBytes bytes, std::uint64_t start, const ValueType& type, Poison poison) {
    const std::vector<Lane> lanes = lanes_of(type);
    const std::uint64_t count = bytes.size() / type.size;
    std::vector<bool> found;
    for (std::uint64_t element = 0; element < count; ++element) {
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            std::uint64_t at = element * type.size + lanes[lane].offset;
            const std::uint64_t end = at + lanes[lane].scalar.size;
            while (at < end && bytes[at] == poison_byte(poison, start + at))
                ++at;
            if (at == end) {
                found.resize(count * lanes.size());
                found[element * lanes.size() + lane] = true;
            }
        }
    }
    return found;
}

} // namespace clport
