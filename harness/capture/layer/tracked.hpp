#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <variant>

namespace clport {

/// What the layer knows of the handles of one kind that the application holds. Safe to use from any thread.
template <class Handle, class State = std::monostate>
class Tracked {
public:
    static Tracked& all() {
        static auto* const instance = new Tracked;
        return *instance;
    }

    void add(Handle handle, State state = {}) {
        auto shared = std::make_shared<State>(std::move(state));
        const std::lock_guard lock(mutex_);
        entries_[handle] = {std::move(shared), 1};
        ++changes_;
    }

    /// Null for an unknown handle. The state lives as long as the application holds the handle.
    State* find(Handle handle) {
        // Calls come in runs on one handle, and these then cost no lock.
        thread_local Lookup last;
        if (last.handle != handle || last.changes != changes_.load(std::memory_order_acquire)) {
            const std::lock_guard lock(mutex_);
            const auto found = entries_.find(handle);
            last = {handle, found != entries_.end() ? found->second.state.get() : nullptr, changes_};
        }
        return last.state;
    }

    bool was_ever_used() const { return changes_.load(std::memory_order_acquire) != 0; }

    void retain(Handle handle) {
        const std::lock_guard lock(mutex_);
        if (const auto found = entries_.find(handle); found != entries_.end())
            ++found->second.references;
    }

    /// Call it before the driver's release, after which another thread may be given the same handle.
    void release(Handle handle) {
        std::shared_ptr<State> destroyed_after_unlocking;
        const std::lock_guard lock(mutex_);
        if (const auto found = entries_.find(handle); found != entries_.end() && --found->second.references == 0) {
            destroyed_after_unlocking = std::move(found->second.state);
            entries_.erase(found);
            ++changes_;
        }
    }

    /// Follows the application's references through the two members of the dispatch table.
    template <auto RetainCall, auto ReleaseCall, auto& Driver>
    static void hook_references(auto& table) {
        table.*RetainCall = [](Handle handle) {
            if (all().was_ever_used())
                all().retain(handle);
            return (Driver.*RetainCall)(handle);
        };
        table.*ReleaseCall = [](Handle handle) {
            if (all().was_ever_used())
                all().release(handle);
            return (Driver.*ReleaseCall)(handle);
        };
    }

private:
    struct Entry {
        std::shared_ptr<State> state;
        unsigned references = 0;
    };
    struct Lookup {
        Handle handle = nullptr;
        State* state = nullptr;
        std::size_t changes = 0;
    };

    std::mutex mutex_;
    std::unordered_map<Handle, Entry> entries_;
    std::atomic<std::size_t> changes_ = 0;
};

} // namespace clport
