#include "engine/cache.hpp"

#include "model/json.hpp"
#include "support/hash.hpp"
#include "support/installation.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr std::string_view entry_extension = ".answer";
constexpr std::size_t hash_size = 32;

} // namespace

Cache::Cache(fs::path folder) : folder_(std::move(folder)) {
    if (std::error_code ignored; !folder_.empty() && fs::exists(installed_worker("clport-analyzer"), ignored))
        build_ = hash_of(read_bytes(installed_worker("clport-analyzer"), UINTMAX_MAX));
}

fs::path Cache::default_folder() {
    if (const std::string chosen = environment("CLPORT_CACHE_DIR"); !chosen.empty())
        return chosen;
    if (const std::string shared = environment("XDG_CACHE_HOME"); !shared.empty())
        return fs::path(shared) / "clport";
    const std::string home = environment("HOME");
    return home.empty() ? fs::path() : fs::path(home) / ".cache/clport";
}

fs::path Cache::entry_for(const std::string& request) const {
    return folder_ / fmt::format("{}{}", hash_of(build_ + hash_of(request)), entry_extension);
}

std::string Cache::state_of(const std::string& file) {
    const std::lock_guard lock(mutex_);
    const auto [state, is_new] = states_.try_emplace(file);
    if (std::error_code ignored; is_new && fs::is_regular_file(file, ignored))
        state->second = hash_of(read_bytes(file));
    return state->second;
}

std::optional<Json> Cache::find(const std::string& request) {
    if (folder_.empty())
        return std::nullopt;
    const fs::path file = entry_for(request);
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
        return std::nullopt;
    try {
        const std::string bytes = read_bytes(file);
        if (bytes.size() < hash_size || !bytes.starts_with(hash_of(std::string_view(bytes).substr(hash_size))))
            return std::nullopt;
        Json entry = Json::from_msgpack(bytes.begin() + hash_size, bytes.end());
        for (const auto& [dependency, state] : entry.at("files").items()) {
            if (state_of(dependency) != state.get_ref<const std::string&>())
                return std::nullopt;
        }
        fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
        return std::move(entry.at("answer"));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void Cache::store(const std::string& request, const Json& answer, const Dependencies& dependencies) {
    if (folder_.empty())
        return;
    try {
        Json files = Json::object();
        for (const std::string& file : dependencies.absent)
            files[file] = "";
        for (const std::string& file : dependencies.read) {
            files[file] = state_of(file);
            // The analyzer may have read another version of a file that was saved during this run.
            if (std::error_code error; fs::last_write_time(file, error) > started_ || error)
                return;
        }
        std::string bytes;
        Json::to_msgpack({{"files", std::move(files)}, {"answer", answer}}, bytes);
        write_atomically(entry_for(request), hash_of(bytes) + bytes);
    } catch (const InputError&) {
        return;
    }
    const std::lock_guard lock(mutex_);
    has_grown_ = true;
}

void Cache::trim(std::uintmax_t limit) {
    if (!has_grown_)
        return;
    std::error_code error;
    std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
        if (entry.path().extension() == entry_extension)
            newest_first.emplace(entry.last_write_time(error), entry.path());
    }
    std::uintmax_t total = 0;
    for (const auto& [time, file] : newest_first) {
        const std::uintmax_t size = fs::file_size(file, error);
        total += error ? 0 : size;
        if (total > limit)
            fs::remove(file, error);
    }
}

} // namespace clport
