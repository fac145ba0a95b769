#include "cli/settings_arguments.hpp"
#include "engine/devices.hpp"
#include "model/json.hpp"
#include "output/terminal.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

void print_device(const Device& device) {
    Strings abilities{"OpenCL C " + device.target.c_version.value_or("")};
    for (const auto& [feature, word] :
         {std::pair("cl_khr_fp64", "fp64"), std::pair("cl_khr_fp16", "fp16"), std::pair("images", "images")}) {
        if (has_feature(device.target, feature) == true)
            abilities.emplace_back(word);
    }
    fmt::print("{:<20} {:<12} {}\n{:<33} {} {}; {}\n", device.id, device.type, one_line(device.name), "",
               one_line(device.platform), one_line(device.driver_version), join(abilities, ", "));
}

int list_devices(const Settings& settings, bool as_json) {
    const FoundDevices found = find_devices(settings);
    if (as_json)
        fmt::print("{}\n", json_text(found.devices, 1));
    else
        std::ranges::for_each(found.devices, print_device);
    std::fflush(stdout);
    for (const DriverProblem& problem : found.problems)
        fmt::print(stderr, "driver {}: {}\n", one_line(problem.driver), one_line(problem.cause));
    for (const std::string& absent : found.absent)
        fmt::print(stderr, "clport: {}\n", one_line(absent));
    const bool misses_selected = !settings.device_selectors.empty() && !found.absent.empty();
    return found.devices.empty() || misses_selected ? 77 : 0;
}

const CommandRegistration devices("devices", "Show the devices of every driver",
                                  {"clport devices", "clport devices --json --device all --device rusticl"},
                                  [](Arguments& arguments) -> Action {
                                      const auto settings = std::make_shared<Settings>();
                                      const auto as_json = std::make_shared<bool>();
                                      declare_device_arguments(arguments, *settings);
                                      arguments.option("--timeout", "SECONDS", settings->timeout,
                                                       "The time for a driver to answer, from 10 to 30");
                                      arguments.flag("--json", *as_json, "Print JSON");
                                      return [=] { return list_devices(*settings, *as_json); };
                                  });

} // namespace
} // namespace clport
