#include "workers/worker.hpp"

#include "model/json.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <array>
#include <system_error>

namespace clport {

Worker::Worker(std::string title, Command command, Encoding encoding)
    : title_(std::move(title)), command_(std::move(command)), encoding_(encoding) {}

Json Worker::call(std::string_view operation, const Json& body, double timeout_seconds,
                  std::span<const int> descriptors) {
    if (!process_) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot start " + title_);
        socket_ = Descriptor(ends[0]);
        const Descriptor theirs(ends[1]);
        process_ = std::make_unique<Process>(command_, theirs.get());
    }
    const Json request{{"op", operation}, {"body", body}};
    std::string bytes;
    if (encoding_ == Encoding::json)
        bytes = json_text(request);
    else
        Json::to_msgpack(request, bytes);

    const Deadline deadline = deadline_after(timeout_seconds);
    Frame frame;
    Transfer transfer = send_frame(socket_.get(), bytes, descriptors, deadline);
    if (transfer == Transfer::done)
        transfer = receive_frame(socket_.get(), frame, deadline);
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
    if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
        throw WorkerFailure(WorkerFailure::Kind::error, fmt::format("{} did not start: {}", title_, trim(output_)));
    throw WorkerFailure(WorkerFailure::Kind::crash, fmt::format("{} {}", title_, describe_end(status)), output_);
}

} // namespace clport
