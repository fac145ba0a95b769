#include "cli/settings_arguments.hpp"
#include "engine/checking.hpp"
#include "model/json.hpp"
#include "output/terminal/devices.hpp"
#include "output/terminal/terminal.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

Json entry_of(const Job& job) {
    Json entry = job.check;
    for (const char* verdict_key : {"status", "reason", "seconds", "findings"})
        entry.erase(verdict_key);
    if (job.device) {
        entry["device"] = job.device->id;
        entry["device_type"] = job.device->type;
    }
    return entry;
}

int list_checks(const Settings& settings, bool as_json) {
    Session session;
    Request request(session, settings);
    const Plan plan = make_plan(request);
    Json entries = Json::array();
    for (const PlannedJob& job : plan.jobs) {
        if (job.is_witness)
            continue;
        if (as_json)
            entries.push_back(entry_of(job));
        else
            fmt::print("{}\n", one_line(job.check.id));
    }
    if (as_json)
        fmt::print("{}\n", json_text(entries, 1));
    print_remarks(plan.devices.absent);
    if (plan.jobs.empty())
        print_remarks({"there is nothing to check"});
    return plan.jobs.empty() || !plan.devices.absent.empty() ? exit_skipped : exit_passed;
}

const CommandRegistration list("list", "Show the checks that would run, with their ids",
                               {"clport list", "clport list --json --device pocl kernels/"},
                               [](Arguments& arguments) -> Action {
                                   const auto settings = std::make_shared<Settings>();
                                   const auto as_json = std::make_shared<bool>();
                                   declare_plan_arguments(arguments, *settings);
                                   arguments.flag("--json", *as_json, "Print JSON");
                                   return [=] { return list_checks(*settings, *as_json); };
                               });

} // namespace
} // namespace clport
