#include "cli/settings_arguments.hpp"
#include "output/terminal/terminal.hpp"
#include "tools/doctor/doctor.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

int print_diagnosis(const Settings& settings) {
    const Diagnosis diagnosis = diagnose(settings);
    for (const Observation& observation : diagnosis.observations) {
        fmt::print("{:<4}{}: {}\n", observation.works ? "ok" : "no", one_line(observation.subject),
                   one_line(observation.detail));
        if (!observation.advice.empty())
            fmt::print("      to mend: {}\n", observation.advice);
    }
    return diagnosis.has_device ? exit_passed : exit_skipped;
}

const CommandRegistration doctor("doctor", "Tell why a device is missing, and what to install or set",
                                 {"clport doctor", "clport doctor --icd libnvidia-opencl.so.1"},
                                 [](Arguments& arguments) -> Action {
                                     const auto settings = std::make_shared<Settings>();
                                     declare_device_arguments(arguments, *settings);
                                     return [=] { return print_diagnosis(*settings); };
                                 });

} // namespace
} // namespace clport
