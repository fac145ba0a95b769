#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

namespace clport {

/// Holds one value of each type that is asked for, made on first use. Safe for threads; the values see to their own.
class TypedStore {
public:
    template <class T>
    T& get() {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<void>& kept = values_[typeid(T)];
        if (!kept)
            kept = std::make_shared<T>();
        return *static_cast<T*>(kept.get());
    }

private:
    std::mutex mutex_;
    std::map<std::type_index, std::shared_ptr<void>> values_;
};

} // namespace clport
