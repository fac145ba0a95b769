#include "output/gaps.hpp"

#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

std::string describe_gap(const std::set<int>& present, int count) {
    constexpr std::size_t most_named = 8;
    const std::size_t absent = static_cast<std::size_t>(count) - present.size();
    Strings named;
    for (int index = 1; named.size() < std::min(absent, most_named); ++index) {
        if (!present.contains(index))
            named.push_back(std::to_string(index));
    }
    if (absent > most_named)
        named.push_back(fmt::format("{} more", absent - most_named));
    return absent == 1 ? fmt::format("shard {} of {} is missing", named.front(), count)
                       : fmt::format("shards {} of {} are missing", in_prose(named), count);
}

} // namespace

Strings missing_shards(const Results& results) {
    std::map<std::pair<std::string, int>, std::set<int>> plans;
    for (const Shard& shard : results.merged_shards)
        plans[{shard.plan, shard.count}].insert(shard.index);
    Strings gaps;
    for (const auto& [plan, present] : plans) {
        if (std::ssize(present) < plan.second)
            gaps.push_back(describe_gap(present, plan.second));
    }
    if (gaps.size() > 1)
        gaps.back() += " (the shards come from runs with different checks or devices)";
    return gaps;
}

std::map<std::string, std::string> always_skipped(const Results& results, Stage first, Stage last) {
    std::map<std::string, std::string> reasons;
    std::set<std::string_view> checked;
    for (const Check& check : results.checks) {
        if (check.stage < first || check.stage > last)
            continue;
        if (check.status == Status::skip)
            reasons[check.group] = check.reason;
        else
            checked.insert(check.group);
    }
    std::erase_if(reasons, [&](const auto& skipped) { return checked.contains(skipped.first); });
    return reasons;
}

std::vector<DriverProblem> notable_driver_problems(const Results& results) {
    std::vector<DriverProblem> problems = results.driver_problems;
    if (results.absent_devices.empty())
        std::erase_if(problems, [](const DriverProblem& problem) { return problem.cause.ends_with("has no device"); });
    return problems;
}

Strings unpaired_structs(const Results& results) {
    std::set<std::string> names;
    for (const Check& check : results.checks) {
        for (const LayoutReport& layout : check.layouts) {
            if (layout.verdict == LayoutVerdict::unpaired)
                names.insert(layout.name);
        }
    }
    return {names.begin(), names.end()};
}

bool checked_anything(const Results& results) {
    return std::ranges::any_of(results.checks, [](const Check& check) { return check.status != Status::skip; });
}

} // namespace clport
