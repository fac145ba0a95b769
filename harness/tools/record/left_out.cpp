#include "tools/record/left_out.hpp"

#include <fmt/format.h>

#include <map>

namespace clport {
namespace {

using CountsByKernel = std::map<std::string, std::uint64_t>;

void describe(const CountsByKernel& counts, const std::string& cause, Strings& notes) {
    Strings parts;
    for (const auto& [kernel, count] : counts)
        parts.push_back(fmt::format("{} of {}", launches_in_words(count), kernel));
    if (!parts.empty())
        notes.push_back(fmt::format("left out {}: {}", cause, in_prose(parts)));
}

} // namespace

std::string launches_in_words(std::uint64_t count) {
    return fmt::format("{} launch{}", count, count == 1 ? "" : "es");
}

Strings kernels_of(const CapturedProgram& program, const std::vector<CapturedKernel>& launched) {
    Strings names;
    for (const CapturedKernel& kernel : launched) {
        if (kernel.program == program.id)
            names.push_back(kernel.name);
    }
    return names;
}

std::string program_title(const CapturedProgram& program, const std::vector<CapturedKernel>& launched) {
    const Strings names = kernels_of(program, launched);
    return names.empty() ? "a program" : "the program of " + in_prose(names);
}

Strings without_source(const std::vector<CapturedProgram>& programs, const std::vector<CapturedKernel>& launched) {
    Strings notes;
    for (const CapturedProgram& program : programs) {
        if (!program.made_from.empty())
            add_once(notes, fmt::format("left out: {}, which was made from {}", program_title(program, launched),
                                        program.made_from));
    }
    if (const CapturedProgram unseen{}; !kernels_of(unseen, launched).empty()) {
        notes.push_back(fmt::format("left out: {}, whose making the layer did not see, as with an extension's calls",
                                    program_title(unseen, launched)));
    }
    if (std::ranges::count(programs, made_from_binary, &CapturedProgram::made_from) > 0)
        notes.emplace_back(
            "the application's own cache may have hidden the source behind a binary: empty that cache or "
            "switch it off (for PyOpenCL, set PYOPENCL_NO_CACHE=1), and record again");
    return notes;
}

Strings launches_left_out(const CaptureSettings& settings, const std::vector<CapturedKernel>& kernels,
                          const std::vector<CapturedLaunch>& kept, const Tally& tally) {
    CountsByKernel later;
    CountsByKernel unchosen;
    CountsByKernel excluded;
    Strings names;
    for (const CapturedKernel& kernel : kernels) {
        add_once(names, kernel.name);
        const auto own = static_cast<std::uint64_t>(std::ranges::count(kept, kernel, &CapturedLaunch::kernel));
        if (const std::uint64_t all = tally.of(kernel).launches; all > own)
            (settings.chooses(kernel.name)    ? later
             : settings.excludes(kernel.name) ? excluded
                                              : unchosen)[kernel.name] += all - own;
    }
    Strings notes;
    describe(later,
             settings.launches == 0    ? "by --programs-only"
             : settings.keeps_smallest ? "as not the smallest"
                                       : fmt::format("after the first {} (see --launches)", settings.launches),
             notes);
    describe(unchosen, "by --kernel", notes);
    describe(excluded, "as excluded", notes);
    for (const std::string& pattern : settings.kernels) {
        const CaptureSettings alone{.kernels = {pattern}};
        if (std::ranges::none_of(names, [&](const std::string& name) { return alone.chooses(name); }))
            notes.push_back(fmt::format("--kernel {} matches no kernel that was launched", shell_quote(pattern)));
    }
    return notes;
}

} // namespace clport
