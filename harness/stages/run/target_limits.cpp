#include "stages/run/target_limits.hpp"

#include "engine/compile.hpp"

#include <fmt/format.h>

#include <functional>

namespace clport {
namespace {

class LimitFinder {
public:
    LimitFinder(const Job& job, const BoundCase& bound) : bound_(bound) {
        for (const Target& target : *job.program_targets) {
            if (skip_reason(*job.program, target).empty())
                targets_.push_back(&target);
        }
        for (const BoundStep& step : bound.steps) {
            check_memory(step);
            check_work_group(step);
        }
    }

    std::vector<Finding> findings;

private:
    /// Adds `finding` if `needed` is above the limit of any target.
    void require(std::uint64_t needed, const std::function<std::optional<std::uint64_t>(const Target&)>& limit,
                 Finding finding) {
        Strings names;
        std::uint64_t least = needed;
        for (const Target* target : targets_) {
            if (limit(*target).value_or(needed) < needed) {
                names.push_back(target->name);
                least = std::min(least, *limit(*target));
            }
        }
        // The check is a device's, so only the message can say which targets are meant.
        finding.message += fmt::format(", which is too many for {}; the least limit is {}", in_prose(names), least);
        if (!names.empty() && std::ranges::count(findings, finding.message, &Finding::message) == 0)
            findings.push_back(std::move(finding));
    }

    void check_memory(const BoundStep& step) {
        Finding local{
            .rule = "local-memory-size", .place = step.kernel.place, .hint = "use smaller work-groups or tiles"};
        std::uint64_t local_bytes = step.kernel.local_bytes;
        for (std::size_t position = 0; position < step.arguments.size(); ++position) {
            const Parameter& parameter = step.kernel.parameters[position];
            const Variable& variable = bound_.variables[step.arguments[position]];
            const Note note{variable.place, fmt::format("the case gives '{}' {} bytes", variable.name, variable.size)};
            if (parameter.kind == ParameterKind::local) {
                local_bytes += variable.size;
                local.place = local.notes.empty() ? parameter.place : local.place;
                local.notes.push_back(note);
            } else if (parameter.kind == ParameterKind::constant) {
                require(
                    variable.size, &Target::max_constant_buffer_size,
                    {.rule = "constant-memory-size",
                     .place = parameter.place,
                     .message = fmt::format("the __constant buffer '{}' has {} bytes", parameter.name, variable.size),
                     .hint = "take it as __global const",
                     .notes = {note}});
            }
        }
        // Without __local arguments the size is the kernel's own, which lint judges as each target compiles it.
        local.message = fmt::format("{} needs {} bytes of local memory", step.kernel.name, local_bytes);
        if (!local.notes.empty())
            require(local_bytes, &Target::local_mem_size, std::move(local));
    }

    void check_work_group(const BoundStep& step) {
        Number items = 1;
        for (const std::uint64_t side : step.local)
            items *= static_cast<Number>(side);
        const auto limit = [&](const Target& target) {
            return step.kernel.required_local.empty() ? target.max_work_group_size : largest_required_group(target);
        };
        require(static_cast<std::uint64_t>(std::min(items, 0x1p63L)), limit,
                {.rule = "work-group-size",
                 .place = step.place,
                 .message = fmt::format("a group of {} has {:.0f} work-items", step.kernel.name, items),
                 .hint = "use smaller work-groups"});
    }

    const BoundCase& bound_;
    std::vector<const Target*> targets_;
};

} // namespace

std::vector<Finding> target_limit_findings(const Job& job, const BoundCase& bound) {
    std::vector<Finding> findings = LimitFinder(job, bound).findings;
    for (Finding& finding : findings) {
        if (!job.test_case->recorded_on.empty() && finding.rule != "constant-memory-size") {
            finding.severity = Severity::warning;
            finding.hint = "this is harmless only if the application fits its work-groups to each device";
        }
    }
    return findings;
}

} // namespace clport
