#include "engine/compile.hpp"
#include "engine/stages.hpp"
#include "model/json.hpp"

namespace clport {

void lint_stage(const Job& job, Workbench& bench, Check& check) {
    LintAnswer answer = bench.analyze("lint", compile_for(*job.program, *job.target));
    check.findings = std::move(answer.findings);
    if (!answer.unchecked.empty()) {
        check.status = Status::skip;
        check.reason = answer.unchecked;
    }
}

} // namespace clport
