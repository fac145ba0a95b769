#include "formats/logs/oclgrind_log.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>

namespace clport {
namespace {

constexpr std::string_view cap_words = "suppressing further errors";

/// From "Invalid write of size 4 at global memory address 0x1000000000010".
SimulatorReport invalid_access(const std::string& heading) {
    SimulatorReport report{"out-of-bounds", "invalid access: " + heading};
    const Strings parts = words(heading);
    if (parts.size() != 10 || parts[8] != "address")
        return report;
    const std::string& space = parts[6];
    // The top bits of an address number the buffer.
    const int top = space == "private" ? 32 : 16;
    const auto offset = static_cast<std::int64_t>(std::strtoull(parts[9].c_str(), nullptr, 16) << top) >> top;
    report.message =
        fmt::format("a {} of {} bytes at byte offset {} is outside its {} buffer", parts[1], parts[4], offset, space);
    if (parts[1] == "write" && space == "global")
        report.stray_write = offset < 0 ? offset : offset + std::strtol(parts[4].substr(0, 9).c_str(), nullptr, 10) - 1;
    return report;
}

std::optional<SimulatorReport> report_for(const std::string& heading) {
    if (contains(heading, "OCLGRIND FATAL ERROR"))
        return SimulatorReport{};
    if (const Strings parts = words(heading); contains(heading, " data race at ") && parts.size() > 4) {
        return SimulatorReport{"data-race", fmt::format("work-items race on {} memory ({}), with nothing to order them",
                                                        parts[4], lower(parts[0]))};
    }
    if (heading.starts_with("Work-group divergence")) {
        return SimulatorReport{"divergent-barrier", fmt::format("the work-items of a group do not all reach this {}",
                                                                contains(heading, "barrier") ? "barrier" : "copy")};
    }
    if (contains(heading, "not aligned") || heading.starts_with("Unaligned"))
        return SimulatorReport{"misaligned-cast", "this access is through a pointer that is not aligned to its type"};
    if (heading.starts_with("Invalid read") || heading.starts_with("Invalid write") ||
        contains(heading, "exceeds static array size"))
        return invalid_access(heading);
    if (contains(heading, "without waiting for events"))
        return SimulatorReport{"data-race", "the kernel ends, and nothing has waited for an asynchronous copy"};
    if (contains(heading, cap_words))
        return std::nullopt;
    return SimulatorReport{"device-report", "Oclgrind says: " + heading};
}

/// From "At line 3 (column 8) of input.cl:".
std::optional<Place> place_in(const std::string& line) {
    Place place;
    const std::size_t of = line.find(" of ");
    if (of == std::string::npos || !line.ends_with(':') ||
        std::sscanf(line.c_str(), "At line %9d (column %9d)", &place.line, &place.column) < 1)
        return std::nullopt;
    place.file = line.substr(of + 4, line.size() - of - 5);
    return place;
}

} // namespace

std::vector<SimulatorReport> parse_oclgrind_log(std::string_view log) {
    std::vector<SimulatorReport> reports;
    bool is_open = false;
    for (const std::string_view line : lines(log)) {
        const std::string text(trim(line));
        if (text.empty())
            continue;
        if (is_open && reports.back().message.empty()) {
            reports.back().message = text;
        } else if (line.starts_with('\t') || line.starts_with(' ')) {
            if (const auto place = is_open ? place_in(text) : std::nullopt)
                reports.back().places.push_back(*place);
        } else {
            const auto report = report_for(text);
            is_open = report.has_value();
            if (report)
                reports.push_back(*report);
        }
    }
    return reports;
}

bool has_reached_cap(std::string_view log) {
    return contains(log, cap_words);
}

} // namespace clport
