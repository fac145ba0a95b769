#pragma once

#include "engine/schedule/typed_store.hpp"
#include "engine/session.hpp"
#include "engine/settings.hpp"

#include <stop_token>

namespace clport {

class Workbench;

/// One command's use of a Session. Making it waits for the session's previous request. While it lives, the files are
/// taken not to change, and the thread that made it sees the unsaved ones.
class Request {
public:
    /// Once `stop` is requested, from any thread, the work under way ends with Cancelled.
    Request(Session& session, Settings settings, std::stop_token stop = {});
    ~Request();
    Request(const Request&) = delete;
    Request& operator=(const Request&) = delete;

    const Settings& settings() const { return settings_; }
    Cache& cache() const { return session_.cache_; }
    /// Counts the session's requests from 1.
    std::uint64_t number() const { return number_; }
    const std::stop_token& stop_token() const { return stop_; }
    /// The unsaved files, as the analyzer is told them.
    const std::shared_ptr<const Json>& greeting() const { return greeting_; }

    /// What all threads share until the request ends.
    template <class T>
    T& shared() {
        return store_.get<T>();
    }

    /// Calls `work` once for each index below `count`, on as many of the session's threads as the settings allow. The
    /// first exception is thrown again once all have stopped.
    void in_parallel(std::size_t count, const std::function<void(std::size_t index, Workbench& bench)>& work);

    /// Is told, by one thread at a time, of each program that has been looked into before the checks. May be empty.
    std::function<void(const std::string& name, std::size_t done, std::size_t total)> on_discovery;

    /// For work on the thread that made the request. Its workers end with the request.
    Workbench& bench();

private:
    Session& session_;
    std::unique_lock<std::mutex> turn_;
    Settings settings_;
    std::stop_token stop_;
    std::uint64_t number_;
    UnsavedFiles unsaved_;
    UnsavedFilesScope scope_{unsaved_};
    std::shared_ptr<const Json> greeting_;
    TypedStore store_;
    ThreadWorkers own_workers_;
    std::unique_ptr<Workbench> own_bench_;
};

} // namespace clport
