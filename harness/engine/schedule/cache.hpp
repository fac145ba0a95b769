#pragma once

#include "platform/files/file_status.hpp"
#include "platform/files/files.hpp"
#include "protocol/analysis.hpp"

#include <map>
#include <mutex>

namespace clport {

/// Answers of the analyzer, kept between runs. An entry counts only for the same request, the same build of the
/// analyzer and of Clang, and the same content of every file that was read. Damaged entries and a folder that cannot be
/// written are misses, never errors. Safe for threads and for several runs at once.
class Cache {
public:
    /// Forgets what it knew of the files. An empty path turns it off.
    void begin_request(fs::path folder);

    /// CLPORT_CACHE_DIR, or else "clport" in the user's cache folder.
    static fs::path default_folder();

    std::optional<Json> find(const std::string& request);
    void store(const std::string& request, const Json& answer, const Dependencies& dependencies);

    /// If anything was stored, removes the entries that were used longest ago until the rest fit in the limit.
    void trim();

private:
    struct FileState {
        /// A hash; empty where there is no file.
        std::string content;
        std::string identity;
    };

    fs::path entry_for(const std::string& request) const;
    /// Each file is read once in a request. Throws InputError.
    FileState state_of(const std::string& file);
    /// Which of these names lead to one file, since `#pragma once` goes by that.
    std::string aliases_among(const Json& files);

    fs::path folder_;
    std::string build_;
    FileStamp started_{};
    std::mutex mutex_;
    std::map<std::string, FileState> states_;
    bool has_grown_ = false;
};

} // namespace clport
