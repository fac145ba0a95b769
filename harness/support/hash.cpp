#include "support/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace clport {
namespace {

std::string digits_of(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::shared_ptr<XXH3_state_t> new_hash_state() {
    return {XXH3_createState(), XXH3_freeState};
}

} // namespace

std::string hash_of(std::string_view bytes) {
    return digits_of(XXH3_128bits(bytes.data(), bytes.size()));
}

HashPrefix::HashPrefix(std::string_view start) {
    const auto state = new_hash_state();
    XXH3_128bits_reset(state.get());
    XXH3_128bits_update(state.get(), start.data(), start.size());
    state_ = state;
}

std::string HashPrefix::hash_with(std::string_view rest) const {
    const auto state = new_hash_state();
    XXH3_copyState(state.get(), static_cast<const XXH3_state_t*>(state_.get()));
    XXH3_128bits_update(state.get(), rest.data(), rest.size());
    return digits_of(XXH3_128bits_digest(state.get()));
}

} // namespace clport
