#include "engine/schedule/cache.hpp"

#include "model/json.hpp"
#include "platform/files/unsaved_files.hpp"
#include "platform/installation.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

#include <chrono>
#include <fstream>

namespace clport {
namespace {

constexpr std::string_view entry_extension = ".answer";
constexpr std::size_t hash_size = 32;
constexpr std::uintmax_t most_cached_bytes = 256 << 20;
/// Trimming looks at every entry, which takes longer than a small run.
constexpr std::chrono::minutes time_between_trims{10};
/// What a disk gives even the smallest file.
constexpr std::uintmax_t block_size = 4096;

/// It covers the name, so that an entry does not count in another's place.
std::string checksum_of(const fs::path& entry, std::string_view content) {
    return hash_of(entry.filename().string() + hash_of(content));
}

/// A library is too large to read in each run, and is only ever replaced by its package.
std::string version_of_library(const std::string& file) {
    std::error_code absent;
    return fmt::format("{} {}", fs::file_size(file, absent),
                       fs::last_write_time(file, absent).time_since_epoch().count());
}

} // namespace

void Cache::begin_request(fs::path folder) {
    folder_ = std::move(folder);
    started_ = stamp_of_now();
    states_.clear();
    has_grown_ = false;
    if (!folder_.empty() && build_.empty() && is_file(installed_worker("clport-analyzer")))
        build_ = hash_of(read_bytes(installed_worker("clport-analyzer"), UINTMAX_MAX)) +
                 environment("LD_LIBRARY_PATH") + "\n" + environment("LD_PRELOAD");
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

Cache::FileState Cache::state_of(const std::string& file) {
    const std::lock_guard lock(mutex_);
    if (const auto known = states_.find(file); known != states_.end())
        return known->second;
    return states_[file] = is_file(file) ? FileState{hash_of(read_bytes(file)), file_identity(file)} : FileState{};
}

std::string Cache::aliases_among(const Json& files) {
    std::map<std::string, std::string> first_names;
    std::string aliases;
    for (const auto& [file, content] : files.items()) {
        if (const std::string identity = state_of(file).identity;
            !identity.empty() && !first_names.emplace(identity, file).second)
            aliases += fmt::format("{}\n{}\n", file, first_names[identity]);
    }
    return aliases;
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
        if (bytes.size() < hash_size ||
            !bytes.starts_with(checksum_of(file, std::string_view(bytes).substr(hash_size))))
            return std::nullopt;
        Json entry = Json::from_msgpack(bytes.begin() + hash_size, bytes.end());
        for (const auto& [dependency, state] : entry.at("files").items()) {
            if (state_of(dependency).content != state.get_ref<const std::string&>())
                return std::nullopt;
        }
        for (const auto& [library, version] : entry.at("libraries").items()) {
            if (version_of_library(library) != version.get_ref<const std::string&>())
                return std::nullopt;
        }
        if (entry.at("aliases") != aliases_among(entry.at("files")))
            return std::nullopt;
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
            files[file] = state_of(file).content;
            // The analyzer may have read another version of a file that was saved during this run.
            if (unsaved_text(file) == nullptr && may_have_changed_since(file, started_))
                return;
        }
        Json libraries = Json::object();
        for (const std::string& library : dependencies.libraries)
            libraries[library] = version_of_library(library);
        std::string bytes;
        Json::to_msgpack(
            {{"files", files}, {"aliases", aliases_among(files)}, {"libraries", libraries}, {"answer", answer}}, bytes);
        const fs::path entry = entry_for(request);
        write_atomically(entry, checksum_of(entry, bytes) + bytes);
    } catch (const InputError&) {
        return;
    }
    const std::lock_guard lock(mutex_);
    has_grown_ = true;
}

void Cache::trim() {
    if (!has_grown_)
        return;
    std::error_code error;
    const fs::path stamp = folder_ / "trimmed";
    if (const auto last = fs::last_write_time(stamp, error);
        !error && std::chrono::abs(fs::file_time_type::clock::now() - last) < time_between_trims)
        return;
    std::ofstream(stamp).flush();
    std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
        if (entry.path().extension() == entry_extension)
            newest_first.emplace(entry.last_write_time(error), entry.path());
    }
    std::uintmax_t total = 0;
    for (const auto& [time, file] : newest_first) {
        const std::uintmax_t size = fs::file_size(file, error);
        total += error ? 0 : std::max(size, block_size);
        if (total > most_cached_bytes)
            fs::remove(file, error);
    }
}

} // namespace clport
