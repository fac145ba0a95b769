#include "engine/plan/fragments.hpp"

#include "engine/compile.hpp"
#include "engine/guess/reading/walk.hpp"
#include "engine/schedule/workbench.hpp"
#include "model/json.hpp"

namespace clport {

void remove_fragments(Subjects& found, Request& request) {
    std::vector<Subject>& subjects = found.all;
    request.in_parallel(subjects.size(), [&](std::size_t index, Workbench& bench) {
        Subject& subject = subjects[index];
        if (!subject.may_be_fragment)
            return;
        try {
            const LintAnswer answer = bench.analyze("lint", compile_for(subject.program, guess::widest_target()));
            subject.may_be_fragment = !answer.parses || answer.kernels.empty();
        } catch (const WorkerFailure&) {
            // It stays a program, whose own checks report the failure.
            subject.may_be_fragment = false;
        }
    });
    std::erase_if(subjects, [&](const Subject& subject) {
        if (subject.may_be_fragment)
            found.other_files.emplace(subject.program.sources.back(), OtherFile::fragment);
        return subject.may_be_fragment;
    });
}

} // namespace clport
