#include "output/terminal/times.hpp"

#include "output/terminal/terminal.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

std::string cell(const PhaseTime& time) {
    const std::string event = time.event ? fmt::format("{:.3f}", *time.event * 1e3) : "-";
    return fmt::format("{:.3f} ({})", time.wall * 1e3, event);
}

} // namespace

void print_times(const Results& results, std::FILE* out) {
    constexpr std::string_view row = "  {:<14}{:>22}{:>22}{:>22}{:>15}\n";
    for (const Check& check : results.checks) {
        if (!check.run || check.run->times.empty())
            continue;
        fmt::print(out, "{} on {}: wall (event) time in ms\n", one_line(check.group), one_line(check.on));
        fmt::print(out, row, "transfer", "upload", "kernel", "download", "kernel spread");
        Strings doubts;
        for (const TransferTimes& times : check.run->times) {
            fmt::print(out, row, times.transfer, cell(times.upload), cell(times.kernel), cell(times.download),
                       times.repeats > 1 ? fmt::format("{:.3f}", times.kernel.spread * 1e3) : "-");
            if (!times.suspect_timer.empty())
                add_once(doubts, times.suspect_timer);
        }
        if (!doubts.empty())
            fmt::print(out, "  The timer is suspect: {}.\n", in_prose(doubts));
        if (const auto shares = check.run->shares_host_memory)
            fmt::print(out, "  The device {} the host's memory.\n", *shares ? "shares" : "does not share");
    }
}

} // namespace clport
