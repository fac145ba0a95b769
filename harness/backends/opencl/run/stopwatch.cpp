#include "backends/opencl/run/stopwatch.hpp"

#include <algorithm>

namespace clport {
namespace {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

PhaseTime summarize(std::span<const RoundTimes> rounds, Stopwatch RoundTimes::*phase) {
    std::vector<double> walls;
    std::vector<double> events;
    for (const RoundTimes& round : rounds) {
        walls.push_back((round.*phase).wall());
        if (const auto event = (round.*phase).event_time())
            events.push_back(*event);
    }
    return {.wall = median(walls),
            .event = events.size() == walls.size() ? std::optional(median(events)) : std::nullopt,
            .spread = std::ranges::max(walls) - std::ranges::min(walls)};
}

std::string suspicion(const PhaseTime& kernel, std::uint64_t launches, bool is_warm) {
    if (!kernel.event)
        return "the driver gives no event times";
    if (*kernel.event == 0)
        return "the event times are zero";
    if (*kernel.event < 0)
        return "events end before they start";
    // The two clocks tick differently, and a device's can be coarse.
    if (*kernel.event > kernel.wall * 1.05 + 1e-4)
        return "the event time exceeds the wall time";
    // The wall time of a first launch includes whatever the driver compiles for it.
    const double long_launch = is_warm ? 0.05 : 10;
    if (kernel.wall > long_launch * static_cast<double>(launches) && *kernel.event < kernel.wall / 10)
        return "the event time is far below the wall time of a long launch";
    return "";
}

} // namespace

cl::Event* Stopwatch::event() {
    // Bounds the memory of a launch that is repeated a million times.
    if (pending_.size() >= 1024)
        wait();
    ++commands_;
    return &pending_.emplace_back();
}

std::optional<double> Stopwatch::event_time() const {
    return has_event_times_ && commands_ > 0 ? std::optional(event_time_) : std::nullopt;
}

void Stopwatch::wait() {
    if (pending_.empty())
        return;
    // The queue is in order, so after this wait the others return at once.
    const cl_int waited_for_last = pending_.back().wait();
    for (const cl::Event& event : pending_) {
        // Some drivers report success from the wait although the command failed.
        const cl_int waited = event.wait();
        cl_int status = CL_COMPLETE;
        require_success(event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status), "clGetEventInfo");
        require_success(std::min(status, CL_COMPLETE), "a command on the device");
        require_success(waited, "clWaitForEvents");
        cl_ulong start = 0;
        cl_ulong end = 0;
        has_event_times_ = has_event_times_ &&
                           event.getProfilingInfo(CL_PROFILING_COMMAND_START, &start) == CL_SUCCESS &&
                           event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end) == CL_SUCCESS;
        event_time_ += static_cast<double>(static_cast<std::int64_t>(end - start)) * 1e-9;
    }
    require_success(waited_for_last, "clWaitForEvents");
    pending_.clear();
}

TransferTimes summarize(std::span<const RoundTimes> rounds) {
    const bool is_warm = rounds.size() > 1;
    const auto timed = rounds.subspan(is_warm ? 1 : 0);
    TransferTimes times{.upload = summarize(timed, &RoundTimes::upload),
                        .kernel = summarize(timed, &RoundTimes::kernel),
                        .download = summarize(timed, &RoundTimes::download),
                        .repeats = static_cast<int>(timed.size())};
    times.suspect_timer = suspicion(times.kernel, timed.front().kernel.commands(), is_warm);
    return times;
}

} // namespace clport
