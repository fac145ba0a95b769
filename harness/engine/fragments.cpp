#include "engine/fragments.hpp"

#include "engine/compile.hpp"
#include "engine/scheduler.hpp"
#include "input/targets.hpp"
#include "model/json.hpp"

namespace clport {

LintAnswer survey(const Program& program, Workbench& bench) {
    static const Target everything = load_targets("cl3.0-max", {}).front();
    return bench.analyze("lint", compile_for(program, everything));
}

Strings remove_fragments(std::vector<Subject>& subjects, const Settings& settings, Cache& cache) {
    in_parallel(subjects.size(), settings, {}, cache, [&](std::size_t index, Workbench& bench) {
        Subject& subject = subjects[index];
        if (!subject.may_be_fragment)
            return;
        try {
            const LintAnswer answer = survey(subject.program, bench);
            subject.may_be_fragment = !answer.parses || answer.kernels.empty();
        } catch (const WorkerFailure&) {
            // It stays a program, whose own checks report the failure.
            subject.may_be_fragment = false;
        }
    });
    Strings fragments;
    for (const Subject& subject : subjects) {
        if (subject.may_be_fragment)
            fragments.push_back(subject.program.sources.back());
    }
    std::erase_if(subjects, [](const Subject& subject) { return subject.may_be_fragment; });
    return fragments;
}

} // namespace clport
