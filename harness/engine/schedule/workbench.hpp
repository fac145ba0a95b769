#pragma once

#include "engine/cache.hpp"
#include "engine/settings.hpp"
#include "workers/worker.hpp"

namespace clport {

/// The workers of one of the scheduler's threads, and what all the threads share.
class Workbench {
public:
    Workbench(const Settings& settings, const std::vector<Device>& devices, Cache& cache);

    const Settings& settings() const { return settings_; }
    /// Every device that was selected.
    const std::vector<Device>& devices() const { return devices_; }
    const fs::path& scratch();

    /// Asks the analyzer. An answer that is an object with the key "dependencies", holding Dependencies, is cached.
    Json analyze(std::string_view operation, const Json& request);

    /// The worker that has loaded `driver`. Its environment names a file of its own in OCLGRIND_LOG.
    Worker& device_worker(const Driver& driver);

    /// The worker with this title, started from `command` when it is first called.
    Worker& worker(const std::string& title, const Command& command, Encoding encoding = Encoding::message_pack);

private:
    const Settings& settings_;
    const std::vector<Device>& devices_;
    Cache& cache_;
    std::optional<ScratchFolder> scratch_;
    std::map<std::string, Worker> workers_;
};

/// The cache that the settings ask for.
fs::path cache_folder(const Settings& settings);

/// Starts a device worker that sees `driver` and no other. It works in `scratch`.
Command device_worker_command(const Driver& driver, const fs::path& scratch);

} // namespace clport
