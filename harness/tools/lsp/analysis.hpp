#pragma once

#include "tools/lsp/diagnostics.hpp"
#include "tools/lsp/watched_scope.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace clport::lsp {

/// What is known of one file.
struct View {
    /// The text that it is of; null for a file that is not open.
    std::shared_ptr<const Text> text;
    std::vector<Fault> faults;
    std::vector<LayoutReport> layouts;
    /// No check has seen that text yet, so the rest says nothing.
    bool is_awaited = false;
};

/// By path, the open files and all others with a fault.
using Views = std::map<std::string, View>;

/// What the editor has.
struct Editor {
    std::vector<fs::path> roots;
    Documents documents;
};

/// Checks, on a thread of its own, whatever the editor's changes bear on.
class Analysis {
public:
    /// Is called on that thread after each step, with remarks for the log.
    using Listener = std::function<void(Views views, const Strings& remarks)>;
    /// Is called there in its place after an error that no diagnostic can show. The next change starts afresh.
    using FailureListener = std::function<void(const std::string& cause)>;

    Analysis(Settings settings, Listener listener, FailureListener failure_listener);

    /// Cancels the work under way, of which whatever is still wanted is done later.
    void tell(Change change, const std::string& file, const Editor& editor);

private:
    void run(const std::stop_token& end);
    /// Waits until there is something to do. The token is stopped by the next change.
    std::stop_token take_changes(const std::stop_token& end);
    void follow_editor(const std::vector<std::pair<Change, std::string>>& changes);
    std::pair<WatchedScope*, Task> next_task();
    void report();

    const Settings settings_;
    const Listener listener_;
    const FailureListener failure_listener_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::vector<std::pair<Change, std::string>> changes_;
    Editor newest_;
    std::stop_source cancel_;

    // These are the thread's own.
    Session session_;
    Editor editor_;
    UnsavedFiles unsaved_;
    std::map<Scope, WatchedScope> scopes_;

    std::jthread thread_;
};

} // namespace clport::lsp
