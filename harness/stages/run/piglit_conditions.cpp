#include "stages/run/piglit_conditions.hpp"

#include "platform/patterns.hpp"
#include "stages/run/prepared_program.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

void require_name(const std::string& name, const std::string& pattern) {
    if (!pattern.empty() && !matches_regex(pattern, name))
        throw Skipped(fmt::format("the test is only for '{}'", pattern));
}

} // namespace

Program program_for_piglit(Program program, const PiglitConditions& conditions, const Device& device) {
    require_name(device.platform, conditions.platform_pattern);
    require_name(device.name, conditions.device_pattern);
    const int reported = std::stoi(replace_all(device.reported_c_version, ".", ""));
    if (reported < conditions.oldest) {
        throw Skipped(fmt::format("the test needs OpenCL C {}.{}, and the device reports {}", conditions.oldest / 10,
                                  conditions.oldest % 10, device.reported_c_version));
    }
    const int version = conditions.newest > 0 ? std::min(reported, conditions.newest) : reported;
    const auto names_language = [](const std::string& flag) { return flag.starts_with("-cl-std"); };
    // -cl-std came with 1.1.
    if (version > 10 && std::ranges::none_of(program.options.flags, names_language))
        program.options.flags.push_back(fmt::format("-cl-std=CL{}.{}", version / 10, version % 10));
    return program;
}

void apply_piglit_expectations(const Case& test_case, Check& check) {
    const PiglitConditions& conditions = test_case.piglit.value();
    if (!conditions.build_must_fail && !conditions.comparison_must_fail)
        return;
    const std::string rule = conditions.build_must_fail ? "build-error" : "wrong-result";
    const char* what = conditions.build_must_fail ? "build" : "comparison";
    if (std::erase_if(check.findings, [&](const Finding& finding) { return finding.rule == rule; }) > 0) {
        check.cut_short.clear();
        check.reason = fmt::format("the {} fails, as the test expects", what);
    } else if (check.findings.empty()) {
        check.findings.push_back({.rule = rule,
                                  .place = test_case.program.place,
                                  .message = fmt::format("the test expects the {} to fail, and it succeeds", what)});
    }
}

} // namespace clport
