#include "engine/plan/fragments.hpp"

#include "engine/compile.hpp"
#include "formats/target/targets.hpp"
#include "model/json.hpp"

namespace clport {

LintAnswer survey(const Program& program, Workbench& bench) {
    static const Target everything = load_targets("cl3.0-max", {}).front();
    return bench.analyze("lint", compile_for(program, everything));
}

bool is_incomplete(const LintAnswer& answer) {
    return !answer.parses || answer.kernels.empty();
}

void remove_fragments(Subjects& found, Request& request) {
    std::vector<Subject>& subjects = found.all;
    request.in_parallel(subjects.size(), [&](std::size_t index, Workbench& bench) {
        Subject& subject = subjects[index];
        if (!subject.may_be_fragment)
            return;
        try {
            subject.may_be_fragment = is_incomplete(survey(subject.program, bench));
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
