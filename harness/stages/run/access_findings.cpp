#include "stages/run/access_findings.hpp"

#include "formats/logs/oclgrind_log.hpp"

#include <fmt/format.h>

#include <utility>

namespace clport {
namespace {

/// A finding at the first parameter that is given the buffer, or a range of it.
Finding at_parameter(const BoundCase& bound, std::size_t index, std::string rule, std::string message) {
    const Variable& variable = bound.variables[index];
    Finding finding{.rule = std::move(rule), .place = variable.place, .message = std::move(message)};
    for (const BoundStep& step : bound.steps) {
        for (std::size_t position = 0; position < step.arguments.size(); ++position) {
            const std::size_t given = step.arguments[position];
            const Place& place = step.kernel.parameters[position].place;
            if (bound.whole_of(given) == index && !place.file.empty()) {
                finding.place = place;
                finding.notes = {{variable.place, fmt::format("the case gives '{}' here", variable.name)}};
                return finding;
            }
        }
    }
    return finding;
}

std::string element_at(const Variable& variable, std::int64_t offset) {
    const auto size = static_cast<std::int64_t>(variable.type.size);
    const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
    // A write can leave the first bytes of a number as they were.
    const auto grain = static_cast<std::int64_t>(is_struct(variable.type) ? 1 : variable.type.scalar.size);
    const std::int64_t start = index * size + (offset - index * size) / grain * grain;
    return fmt::format("{}[{}], at byte offset {}", variable.name, index, start);
}

/// Oclgrind does not name the buffer that a write left, but often only one can be meant. Empty otherwise.
std::string argument_left_at(std::int64_t offset, const BoundCase& bound) {
    const Variable* found = nullptr;
    for (const Variable& variable : bound.variables) {
        const bool holds_it = offset >= 0 && static_cast<std::uint64_t>(offset) < variable.size;
        if (variable.is_whole_buffer() && variable.is_written && !holds_it &&
            std::exchange(found, &variable) != nullptr)
            return "";
    }
    return found != nullptr ? fmt::format(", '{}', which has {}", found->name, counted(found->count(), "element")) : "";
}

void add_simulator_findings(const std::string& log, const PreparedProgram& program, const BoundCase& bound,
                            std::vector<Finding>& findings) {
    for (const SimulatorReport& report : parse_oclgrind_log(log)) {
        Finding finding{.rule = report.rule, .place = bound.steps.back().kernel.place, .message = report.message};
        if (report.stray_write)
            finding.message += argument_left_at(*report.stray_write, bound);
        std::vector<Place> places;
        for (const Place& reported : report.places) {
            if (const Place place = user_place(program.driver, reported); !place.file.empty())
                add_once(places, place);
        }
        // Which side of a race Oclgrind names first depends on its threads.
        std::ranges::sort(places, std::greater(), [](const Place& at) { return std::pair(at.line, at.column); });
        if (!places.empty())
            finding.place = places.front();
        if (places.size() > 1)
            finding.notes.push_back({places[1], report.rule == "data-race" ? "the other access" : "others are here"});
        if (places.size() > 1 && report.rule == "data-race")
            finding.race = {{places[0], "one work-item"}, {places[1], "another work-item"}};
        const auto is_same = [&](const Finding& known) {
            return known.rule == finding.rule && known.place == finding.place;
        };
        if (std::ranges::none_of(findings, is_same))
            findings.push_back(std::move(finding));
    }
}

} // namespace

std::vector<Finding> access_findings(const BoundCase& bound, const PreparedProgram& program, const CaseRun& run) {
    std::vector<Finding> findings;
    for (const BufferByte& byte : run.answer.overruns) {
        const std::size_t index = run.variables.at(byte.buffer);
        const Variable& variable = bound.variables[index];
        findings.push_back(at_parameter(bound, index, "out-of-bounds",
                                        fmt::format("the kernel {} {}, {} of '{}', which has {}",
                                                    run.answer.was_stopped ? "reads or writes" : "writes",
                                                    element_at(variable, byte.offset),
                                                    byte.offset < 0 ? "before the start" : "past the end",
                                                    variable.name, counted(variable.count(), "element"))));
    }
    for (const BufferByte& byte : run.answer.changes) {
        const std::size_t index = run.variables.at(byte.buffer);
        findings.push_back(at_parameter(bound, index, "const-input-changed",
                                        fmt::format("the kernel changes {}, although it takes the buffer as const",
                                                    element_at(bound.variables[index], byte.offset))));
    }
    add_simulator_findings(run.answer.simulator_log, program, bound, findings);
    return findings;
}

} // namespace clport
