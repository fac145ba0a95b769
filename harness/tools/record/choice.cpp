#include "tools/record/choice.hpp"

#include "formats/source/written_outline.hpp"
#include "tools/record/left_out.hpp"

#include <set>

namespace clport {

bool is_excluded(const CapturedProgram& program, const std::vector<CapturedKernel>& launched,
                 const CaptureSettings& settings) {
    Strings names = kernels_of(program, launched);
    if (names.empty() && !settings.excluded.empty()) {
        for (const CapturedUnit& unit : program.units) {
            for (const WrittenKernel& kernel : outline_of_text(unit.source).kernels)
                names.push_back(kernel.name);
        }
    }
    return !names.empty() &&
           std::ranges::all_of(names, [&](const std::string& name) { return settings.excludes(name); });
}

std::vector<CapturedLaunch> smallest_launches(std::vector<CapturedLaunch> launches,
                                              const std::function<std::size_t(const std::string& id)>& program_of) {
    std::ranges::stable_sort(launches, {}, [](const CapturedLaunch& launch) { return size_of(launch); });
    std::set<std::pair<std::size_t, std::string>> kept;
    std::erase_if(launches, [&](const CapturedLaunch& launch) {
        return !kept.emplace(program_of(launch.kernel.program), launch.kernel.name).second;
    });
    std::ranges::sort(launches, {}, &CapturedLaunch::serial);
    return launches;
}

} // namespace clport
