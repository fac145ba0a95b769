#include "engine/request.hpp"

#include "engine/schedule/workbench.hpp"
#include "model/json.hpp"
#include "platform/machine.hpp"

#include <atomic>

namespace clport {

Request::Request(Session& session, Settings settings, std::stop_token stop)
    : session_(session), turn_(session.turn_), settings_(std::move(settings)), stop_(std::move(stop)),
      number_(++session.requests_) {
    const std::lock_guard lock(session.unsaved_mutex_);
    unsaved_ = session.unsaved_;
    greeting_ = std::make_shared<const Json>(unsaved_);
    cache().begin_request(settings_.no_cache ? fs::path() : Cache::default_folder());
}

Request::~Request() {
    cache().trim();
}

void Request::in_parallel(std::size_t count, const std::function<void(std::size_t, Workbench&)>& work) {
    std::atomic<std::size_t> next = 0;
    std::exception_ptr failure;
    std::once_flag first_failure;
    session_.pool_.run(
        std::min(count, settings_.jobs > 0 ? settings_.jobs : processors()), [&](ThreadWorkers& workers) {
            try {
                const UnsavedFilesScope scope(unsaved_);
                Workbench bench(*this, workers);
                for (std::size_t index = next++; index < count && !stop_.stop_requested(); index = next++)
                    work(index, bench);
            } catch (...) {
                next = count;
                std::call_once(first_failure, [&] { failure = std::current_exception(); });
            }
        });
    if (stop_.stop_requested())
        throw Cancelled();
    if (failure)
        std::rethrow_exception(failure);
}

Workbench& Request::bench() {
    if (!own_bench_)
        own_bench_ = std::make_unique<Workbench>(*this, own_workers_);
    return *own_bench_;
}

} // namespace clport
