#include "cli/settings_arguments.hpp"
#include "engine/plan/devices.hpp"
#include "model/json.hpp"
#include "output/terminal/devices.hpp"
#include "output/terminal/terminal.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

int list_devices(const Settings& settings, bool as_json) {
    Session session;
    Request request(session, settings);
    const FoundDevices found = find_devices(settings.device_selectors, request);
    if (as_json)
        fmt::print("{}\n", json_text(found.devices, 1));
    else
        std::ranges::for_each(found.devices, print_device);
    std::fflush(stdout);
    for (const DriverProblem& problem : found.problems)
        fmt::print(stderr, "driver {}: {}\n", one_line(problem.driver), one_line(problem.cause));
    print_remarks(found.absent);
    const bool misses_selected = !settings.device_selectors.empty() && !found.absent.empty();
    return found.devices.empty() || misses_selected ? exit_skipped : exit_passed;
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
