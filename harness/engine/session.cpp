#include "engine/session.hpp"

namespace clport {

void Session::set_unsaved(const fs::path& file, std::optional<std::string> text) {
    const std::lock_guard lock(unsaved_mutex_);
    if (text)
        unsaved_[normal_path(file)] = std::move(*text);
    else
        unsaved_.erase(normal_path(file));
}

} // namespace clport
