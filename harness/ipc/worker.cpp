#include "ipc/worker.hpp"

#include "model/json.hpp"

#include <fmt/format.h>

#include <array>
#include <system_error>

namespace clport {

Worker::Worker(std::string title, Command command, Encoding encoding)
    : title_(std::move(title)), command_(std::move(command)), encoding_(encoding) {}

Json Worker::call(std::string_view operation, const Json& body, double timeout_seconds,
                  std::span<const int> descriptors) {
    if (stop_.stop_requested())
        throw Cancelled();
    if (!process_) {
        auto [ours, theirs] = make_channel();
        socket_ = std::move(ours);
        process_ = std::make_unique<Process>(command_, theirs.get());
        needs_greeting_ = true;
    }
    if (std::exchange(needs_greeting_, false) && greeting_)
        call("begin", *greeting_, timeout_seconds);
    const Json request{{"op", operation}, {"body", body}};
    std::string bytes;
    if (encoding_ == Encoding::json)
        bytes = json_text(request);
    else
        Json::to_msgpack(request, bytes);

    const Deadline deadline = deadline_after(timeout_seconds);
    Frame frame;
    Transfer transfer = Transfer::closed;
    {
        const std::stop_callback interrupt(stop_, [socket = socket_.get()] { shut_down(socket); });
        transfer = send_frame(socket_.get(), bytes, descriptors, deadline);
        if (transfer == Transfer::done)
            transfer = receive_frame(socket_.get(), frame, deadline);
    }
    if (stop_.stop_requested()) {
        retire();
        throw Cancelled();
    }
    if (transfer != Transfer::done)
        fail(transfer, timeout_seconds);

    Json answer = encoding_ == Encoding::json ? Json::parse(frame.bytes, nullptr, false)
                                              : Json::from_msgpack(frame.bytes, true, false);
    if (!answer.is_object())
        fail(Transfer::closed, timeout_seconds);
    output_ = process_->take_output();
    if (answer.contains("error"))
        throw WorkerFailure(WorkerFailure::Kind::error, answer["error"].get<std::string>(), output_);
    return std::move(answer["body"]);
}

void Worker::begin_request(std::stop_token stop, std::shared_ptr<const Json> greeting) {
    stop_ = std::move(stop);
    greeting_ = std::move(greeting);
    needs_greeting_ = true;
}

void Worker::retire() {
    process_.reset();
    socket_ = {};
}

void Worker::fail(Transfer transfer, double timeout_seconds) {
    // A dying process closes its socket just before it has a status of its own.
    if (transfer == Transfer::closed)
        process_->wait_until(deadline_after(2));
    const int status = process_->stop();
    output_ = process_->take_output();
    retire();
    if (transfer == Transfer::late) {
        throw WorkerFailure(WorkerFailure::Kind::timeout,
                            fmt::format("{} gave no answer within {:g} s", title_, timeout_seconds), output_);
    }
    if (exit_status_in(status) == 127)
        throw WorkerFailure(WorkerFailure::Kind::error, fmt::format("{} did not start: {}", title_, trim(output_)));
    throw WorkerFailure(WorkerFailure::Kind::crash, fmt::format("{} {}", title_, describe_end(status)), output_);
}

} // namespace clport
