#include "engine/schedule/thread_pool.hpp"

#include <algorithm>

namespace clport {

void ThreadPool::run(std::size_t count, const std::function<void(ThreadWorkers&)>& task) {
    std::unique_lock lock(mutex_);
    while (threads_.size() < count) {
        tasks_.push_back(nullptr);
        threads_.emplace_back([this, index = threads_.size()](const std::stop_token& stop) { serve(stop, index); });
    }
    std::fill_n(tasks_.begin(), count, &task);
    changed_.notify_all();
    changed_.wait(lock, [&] { return std::ranges::count(tasks_, &task) == 0; });
}

void ThreadPool::serve(const std::stop_token& stop, std::size_t index) {
    ThreadWorkers workers;
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return tasks_[index] != nullptr; })) {
        const auto& task = *tasks_[index];
        lock.unlock();
        task(workers);
        lock.lock();
        tasks_[index] = nullptr;
        changed_.notify_all();
    }
}

} // namespace clport
