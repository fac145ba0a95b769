#include "tools/lsp/analysis.hpp"

#include "formats/source/source_text.hpp"
#include "ipc/worker.hpp"

namespace clport::lsp {

Analysis::Analysis(Settings settings, Listener listener, FailureListener failure_listener)
    : settings_(std::move(settings)), listener_(std::move(listener)), failure_listener_(std::move(failure_listener)),
      thread_([this](const std::stop_token& end) { run(end); }) {}

void Analysis::tell(Change change, const std::string& file, const Editor& editor) {
    const std::lock_guard lock(mutex_);
    changes_.emplace_back(change, file);
    newest_ = editor;
    cancel_.request_stop();
    changed_.notify_one();
}

void Analysis::run(const std::stop_token& end) {
    const UnsavedFilesScope scope(unsaved_);
    const std::stop_callback on_end(end, [&] {
        const std::lock_guard lock(mutex_);
        cancel_.request_stop();
    });
    while (!end.stop_requested()) {
        try {
            const std::stop_token stop = take_changes(end);
            if (const auto [watched, task] = next_task(); watched != nullptr && !end.stop_requested())
                watched->carry_out(task, stop);
            report();
        } catch (const Cancelled&) {
            continue;
        } catch (const std::exception& error) {
            // The task that threw would still be due, and be tried for ever.
            scopes_.clear();
            failure_listener_(error.what());
        }
    }
}

std::stop_token Analysis::take_changes(const std::stop_token& end) {
    Clock::time_point deadline = Clock::now() + std::chrono::hours(next_task().first == nullptr ? 24 : 0);
    for (const auto& [scope, watched] : scopes_)
        deadline = std::min(deadline, watched.survey_time().value_or(deadline));
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, end, deadline, [&] { return !changes_.empty(); });
    const auto changes = std::exchange(changes_, {});
    editor_ = newest_;
    cancel_ = {};
    std::stop_token stop = cancel_.get_token();
    lock.unlock();
    if (!changes.empty())
        follow_editor(changes);
    return stop;
}

void Analysis::follow_editor(const std::vector<std::pair<Change, std::string>>& changes) {
    std::map<std::string, std::optional<std::string>> renewed;
    for (const auto& [change, file] : changes) {
        std::string before = change == Change::written_elsewhere ? "" : text_or_nothing(file);
        if (const auto open = editor_.documents.find(file); open != editor_.documents.end()) {
            session_.set_unsaved(file, unsaved_[file] = open->second.text->bytes());
        } else {
            session_.set_unsaved(file, std::nullopt);
            unsaved_.erase(file);
        }
        if (change == Change::written_elsewhere)
            renewed[file].reset();
        else if (text_or_nothing(file) != before)
            renewed.try_emplace(file, std::move(before));
    }
    std::map<Scope, Strings> open_files;
    for (const auto& [file, document] : editor_.documents)
        open_files[scope_of(file, editor_.roots)].push_back(file);
    std::erase_if(scopes_, [&](const auto& entry) { return !open_files.contains(entry.first); });
    for (auto& [scope, files] : open_files) {
        WatchedScope& watched = scopes_.try_emplace(scope, scope, session_, settings_).first->second;
        watched.set_open_files(std::move(files));
        for (const auto& [file, before] : renewed)
            watched.renew(file, before);
        for (const auto& [change, file] : changes)
            watched.take(change, file);
    }
}

std::pair<WatchedScope*, Task> Analysis::next_task() {
    std::pair<WatchedScope*, Task> next{};
    for (auto& [scope, watched] : scopes_) {
        if (const std::optional<Task> task = watched.next_task();
            task && (next.first == nullptr || *task < next.second))
            next = {&watched, *task};
    }
    return next;
}

void Analysis::report() {
    Views views;
    std::vector<Check> checks;
    Strings remarks;
    for (auto& [scope, watched] : scopes_) {
        append(checks, watched.checks());
        append(remarks, watched.take_remarks());
        for (const auto& [file, document] : editor_.documents) {
            View& view = views[file];
            view.text = document.text;
            view.is_awaited |= watched.is_awaited(file);
            append(view.layouts, watched.layouts(file));
        }
    }
    for (auto& [file, faults] : faults_of(std::move(checks), editor_.documents))
        views[file].faults = std::move(faults);
    listener_(std::move(views), remarks);
}

} // namespace clport::lsp
