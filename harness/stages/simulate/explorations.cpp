#include "stages/simulate/explorations.hpp"

#include "model/json.hpp"
#include "platform/installation.hpp"
#include "protocol/simulation.hpp"
#include "stages/simulate/simulated_case.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

#include <mutex>

namespace clport {
namespace {

struct Explorations {
    struct Entry {
        /// Held while it is made, so that another target's check waits for it.
        std::mutex mutex;
        std::optional<Exploration> known;
    };

    std::mutex mutex;
    std::map<std::string, Entry> by_key;
    std::string simulator = hash_of(read_bytes(installed_worker("clport-simulator"), UINTMAX_MAX));
};

/// Calls `change` with the file and the number of every line that the exploration names.
void for_each_line(Exploration& exploration, const std::function<void(const std::string&, int&)>& change) {
    const auto of_place = [&](Place& place) { change(place.file, place.line); };
    for (auto& [finding, launch, follows] : exploration.findings)
        for_each_place(finding, of_place);
    std::ranges::for_each(exploration.unsettled, of_place, &Note::place);
    if (exploration.blocked_at)
        of_place(*exploration.blocked_at);
    for (LinesByFile* lines : {&exploration.run, &exploration.unrun}) {
        for (auto& [file, numbers] : *lines) {
            for (int& number : numbers)
                change(file, number);
        }
    }
}

std::string key_for(ExploreQuestion question, const SurveyedKernel& surveyed) {
    question.kernel.place = {};
    for (Parameter& parameter : question.kernel.parameters)
        parameter.place = {};
    const Json hint = question.hint;
    return fmt::format("{}\n{}\n{}\n{}", surveyed.behaviour, Json(question.kernel).dump(), hint.dump(),
                       hint == Json(LaunchHint{}) ? "" : join(question.compilation.options.macros, "\n"));
}

} // namespace

SurveyAnswer survey_kernels(const Compilation& compilation, Workbench& bench) {
    const std::string key = "survey" + bench.request().shared<Explorations>().simulator + key_of(compilation);
    return bench.cached(key, [&] { return simulator_of(bench).call("survey", compilation, bench.settings().timeout); });
}

Exploration explore_kernel(const ExploreQuestion& question, const SurveyedKernel& surveyed, Workbench& bench) {
    // What is kept has each line's rank in place of its number.
    const auto explore = [&] {
        Exploration found = simulator_of(bench).call("explore", question, bench.settings().timeout);
        if (found.mistake)
            throw InputError(found.mistake->place, found.mistake->message);
        for_each_line(found, [&](const std::string& file, int& line) {
            const std::vector<int>& lines = surveyed.lines.at(file);
            line = static_cast<int>(std::ranges::lower_bound(lines, line) - lines.begin());
        });
        Json answer = found;
        answer["dependencies"] = Dependencies{};
        return answer;
    };
    Explorations& explorations = bench.request().shared<Explorations>();
    const std::string key = "explore" + explorations.simulator + key_for(question, surveyed);
    std::unique_lock lock(explorations.mutex);
    Explorations::Entry& entry = explorations.by_key[key];
    lock.unlock();
    const std::lock_guard own(entry.mutex);
    if (!entry.known)
        entry.known = bench.cached(key, explore).get<Exploration>();
    Exploration exploration = *entry.known;
    for_each_line(exploration, [&](const std::string& file, int& line) { line = surveyed.lines.at(file).at(line); });
    return exploration;
}

} // namespace clport
