#include "tools/lsp/server.hpp"

#include "model/json.hpp"
#include "tools/lsp/actions.hpp"
#include "tools/lsp/analysis.hpp"
#include "tools/lsp/hover.hpp"
#include "tools/lsp/transport.hpp"

#include <fmt/format.h>

#include <istream>

namespace clport::lsp {
namespace {

enum class ErrorCode {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    not_initialized = -32002,
    cancelled = -32800,
    content_modified = -32801,
};

constexpr const char* watched_files = "**/*.{cl,ocl,opencl,clh,h,hh,hpp,hxx,inc,inl,toml}";

/// Null where any key on the way is missing.
Json member_at(const Json& object, const char* pointer) {
    const Json::json_pointer path(pointer);
    return object.contains(path) ? object.at(path) : Json();
}

std::string file_named_in(const Json& params) {
    return path_of_uri(params.at("textDocument").at("uri").get<std::string>());
}

Json server_capabilities(const Json& client) {
    constexpr int incremental = 2;
    // Without these an editor takes only commands, and no action that carries its edit.
    const bool takes_literals = !member_at(client, "/textDocument/codeAction/codeActionLiteralSupport").is_null();
    return {{"positionEncoding", "utf-16"},
            {"textDocumentSync", {{"openClose", true}, {"change", incremental}, {"save", Json::object()}}},
            {"hoverProvider", true},
            {"codeActionProvider", takes_literals},
            {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
}

class Server {
public:
    Server(const Settings& settings, std::string version, std::ostream& out)
        : version_(std::move(version)), out_(out),
          analysis_(settings, std::bind_front(&Server::publish, this), std::bind_front(&Server::give_up, this)) {}

    /// Gives whether more is to come.
    bool receive(std::istream& in) {
        std::optional<Json> message;
        try {
            message = read_message(in);
        } catch (const UnreadableMessage& error) {
            const std::lock_guard lock(mutex_);
            refuse({}, ErrorCode::parse_error, error.what());
            show(fmt::format("a message of the editor's was dropped, since {}; open the file again", error.what()));
            return true;
        }
        const Json method = message ? member_at(*message, "/method") : Json();
        if (!message || method == "exit")
            return false;
        const std::lock_guard lock(mutex_);
        if (method.is_string())
            handle(*message);
        else if (!message->contains("result") && !message->contains("error"))
            refuse(member_at(*message, "/id"), ErrorCode::invalid_request, "the message has no method");
        return true;
    }

    bool was_shut_down() const { return state_ == State::shut_down; }

private:
    enum class State { starting, serving, shut_down };

    /// What was last published for a file.
    struct Sent {
        std::string uri;
        std::shared_ptr<const Text> text;
        Json diagnostics;
    };

    void handle(const Json& message) {
        const std::string method = message.at("method");
        const Json params = message.value("params", Json::object());
        try {
            if (message.contains("id"))
                take_request(message.at("id"), method, params);
            else if (state_ == State::serving)
                take_notification(method, params);
        } catch (const std::exception& error) {
            const bool is_of_params = dynamic_cast<const Json::exception*>(&error) != nullptr;
            if (message.contains("id"))
                refuse(message.at("id"), is_of_params ? ErrorCode::invalid_params : ErrorCode::internal_error,
                       error.what());
            else
                log(method + ": " + error.what());
        }
    }

    void take_request(const Json& id, const std::string& method, const Json& params) {
        if (state_ == State::starting && method == "initialize") {
            reply(id, initialize(params));
        } else if (state_ == State::starting) {
            refuse(id, ErrorCode::not_initialized, "'initialize' must come first");
        } else if (state_ == State::shut_down || method == "initialize") {
            refuse(id, ErrorCode::invalid_request, "it is too late for " + method);
        } else if (method == "shutdown") {
            refuse_waiting(ErrorCode::cancelled, [](const Json&) { return true; });
            state_ = State::shut_down;
            reply(id, {});
        } else if (method == "textDocument/hover" || method == "textDocument/codeAction") {
            answer_or_wait(id, method, params);
        } else {
            refuse(id, ErrorCode::method_not_found, "clport does not answer " + method);
        }
    }

    Json initialize(const Json& params) {
        add_roots(member_at(params, "/workspaceFolders"));
        if (const Json root = member_at(params, "/rootUri"); root.is_string())
            add_once(editor_.roots, path_of_uri(root.get<std::string>()));
        const Json formats = member_at(params, "/capabilities/textDocument/hover/contentFormat");
        shows_markdown_ = std::find(formats.begin(), formats.end(), "markdown") != formats.end();
        watches_files_ = member_at(params, "/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration") == true;
        state_ = State::serving;
        return {{"capabilities", server_capabilities(member_at(params, "/capabilities"))},
                {"serverInfo", {{"name", "clport"}, {"version", version_}}}};
    }

    void add_roots(const Json& folders) {
        for (const Json& folder : folders)
            add_once(editor_.roots, path_of_uri(folder.at("uri").get<std::string>()));
    }

    void take_notification(const std::string& method, const Json& params) {
        if (method == "initialized" && watches_files_) {
            ask_to_watch_files();
        } else if (method == "$/cancelRequest") {
            refuse_waiting(ErrorCode::cancelled, [&](const Json& request) { return request["id"] == params.at("id"); });
        } else if (method == "workspace/didChangeWorkspaceFolders") {
            for (const Json& folder : params.at("event").at("removed"))
                std::erase(editor_.roots, path_of_uri(folder.at("uri").get<std::string>()));
            add_roots(params.at("event").at("added"));
            analysis_.tell(Change::written_elsewhere, "", editor_);
        } else if (method == "workspace/didChangeWatchedFiles") {
            for (const Json& change : params.at("changes")) {
                if (const std::string file = path_of_uri(change.at("uri").get<std::string>());
                    !editor_.documents.contains(file))
                    analysis_.tell(Change::written_elsewhere, file, editor_);
            }
        } else if (method.starts_with("textDocument/did")) {
            follow_document(method, params);
        }
    }

    void ask_to_watch_files() {
        Json registration{{"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}};
        registration["registerOptions"]["watchers"].push_back({{"globPattern", watched_files}});
        write_message(out_, {{"id", "watch"},
                             {"method", "client/registerCapability"},
                             {"params", {{"registrations", Json::array({registration})}}}});
    }

    void follow_document(const std::string& method, const Json& params) {
        const Json& named = params.at("textDocument");
        const std::string file = file_named_in(params);
        const bool is_open = editor_.documents.contains(file);
        if (method == "textDocument/didOpen" && !file.empty()) {
            editor_.documents[file] =
                Document{named.at("uri"), std::make_shared<const Text>(named.at("text").get<std::string>()),
                         named.value("version", std::int64_t{0})};
            tell(Change::opened, file);
        } else if (method == "textDocument/didChange" && is_open) {
            apply_changes(file, params);
        } else if (method == "textDocument/didSave" && is_open) {
            analysis_.tell(Change::saved, file, editor_);
        } else if (method == "textDocument/didClose" && is_open) {
            editor_.documents.erase(file);
            tell(Change::closed, file);
        }
    }

    void apply_changes(const std::string& file, const Json& params) {
        Document document = editor_.documents[file];
        for (const Json& change : params.at("contentChanges"))
            document.text = std::make_shared<const Text>(document.text->after(change));
        document.version = params.at("textDocument").value("version", document.version);
        editor_.documents[file] = document;
        if (document.text->bytes().size() <= max_text_file_size)
            return tell(Change::edited, file);
        show(fmt::format("{} is no longer checked: it is larger than the limit of {} MiB", file,
                         max_text_file_size >> 20));
        editor_.documents.erase(file);
        tell(Change::closed, file);
    }

    /// The file has another text from now on.
    void tell(Change change, const std::string& file) {
        refuse_waiting(ErrorCode::content_modified,
                       [&](const Json& request) { return file_named_in(request["params"]) == file; });
        analysis_.tell(change, file, editor_);
    }

    /// Whether the view is of the text that the editor has now.
    bool is_current(const std::string& file, const View& view) const {
        const auto open = editor_.documents.find(file);
        return !view.is_awaited && view.text == (open == editor_.documents.end() ? nullptr : open->second.text);
    }

    void answer_or_wait(const Json& id, const std::string& method, const Json& params) {
        const std::string file = file_named_in(params);
        const auto open = editor_.documents.find(file);
        if (open == editor_.documents.end())
            reply(id, {});
        else if (!failure_.empty())
            refuse(id, ErrorCode::internal_error, failure_);
        else if (!is_current(file, views_[file]))
            waiting_.push_back({{"id", id}, {"method", method}, {"params", params}});
        else if (method == "textDocument/hover")
            reply(id, hover(views_[file], params.at("position")));
        else
            reply(id, code_actions(views_[file].faults, open->second, params.at("range")));
    }

    Json hover(const View& view, const Json& position) const {
        const std::string text = struct_description(view.layouts, view.text->word_at(position));
        if (text.empty())
            return {};
        // No line of it starts with a backtick, so no name can end the block.
        return {{"contents",
                 {{"kind", shows_markdown_ ? "markdown" : "plaintext"},
                  {"value", shows_markdown_ ? "```text\n" + text + "\n```" : text}}}};
    }

    void publish(Views views, const Strings& remarks) {
        const std::lock_guard lock(mutex_);
        if (state_ != State::serving)
            return;
        failure_.clear();
        views_ = std::move(views);
        for (const auto& [file, sent] : sent_)
            views_.try_emplace(file);
        for (const auto& [file, view] : views_) {
            if (is_current(file, view))
                publish_file(file, view);
        }
        for (const Json& request : std::exchange(waiting_, {}))
            handle(request);
        for (const std::string& remark : remarks) {
            if (logged_.insert(remark).second)
                log(remark);
        }
    }

    void give_up(const std::string& cause) {
        const std::lock_guard lock(mutex_);
        if (state_ != State::serving)
            return;
        if (std::exchange(failure_, cause) != cause)
            show("nothing can be checked: " + cause);
        for (const Json& request : std::exchange(waiting_, {}))
            handle(request);
    }

    void publish_file(const std::string& file, const View& view) {
        Json diagnostics = Json::array();
        for (const Fault& fault : view.faults)
            diagnostics.push_back(*fault.diagnostic);
        Sent& sent = sent_[file];
        if (sent.text == view.text && sent.diagnostics == diagnostics)
            return;
        Json params{{"uri", sent.uri.empty() ? uri_of_path(file) : sent.uri}, {"diagnostics", diagnostics}};
        if (const auto open = editor_.documents.find(file); open != editor_.documents.end()) {
            params["uri"] = open->second.uri;
            params["version"] = open->second.version;
        }
        sent = {params["uri"], view.text, std::move(diagnostics)};
        write_message(out_, {{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
    }

    void refuse_waiting(ErrorCode code, const std::function<bool(const Json&)>& is_meant) {
        std::erase_if(waiting_, [&](const Json& request) {
            if (!is_meant(request))
                return false;
            refuse(request["id"], code, "the request was overtaken");
            return true;
        });
    }

    void reply(const Json& id, const Json& result) { write_message(out_, {{"id", id}, {"result", result}}); }

    void refuse(const Json& id, ErrorCode code, const std::string& message) {
        write_message(out_, {{"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}});
    }

    void log(const std::string& message) { warn("window/logMessage", message); }
    void show(const std::string& message) { warn("window/showMessage", message); }

    void warn(const char* method, const std::string& message) {
        constexpr int warning = 2;
        write_message(out_, {{"method", method}, {"params", {{"type", warning}, {"message", printable(message)}}}});
    }

    std::string version_;
    std::ostream& out_;
    /// Guards the output and all below.
    std::mutex mutex_;
    State state_ = State::starting;
    bool shows_markdown_ = false;
    bool watches_files_ = false;
    Editor editor_;
    Views views_;
    /// Why the analysis gave up, until it works again.
    std::string failure_;
    std::map<std::string, Sent> sent_;
    std::set<std::string> logged_;
    /// Requests about a text that is not checked yet.
    std::vector<Json> waiting_;
    /// Last, so that its thread ends first.
    Analysis analysis_;
};

} // namespace

int serve_editor(const Settings& settings, const std::string& version, std::istream& in, std::ostream& out) {
    // Reading would otherwise flush the output while the other thread writes to it.
    in.tie(nullptr);
    Server server(settings, version, out);
    while (server.receive(in)) {
    }
    return server.was_shut_down() ? 0 : 1;
}

} // namespace clport::lsp
