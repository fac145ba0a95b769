#include "engine/compile.hpp"
#include "engine/stage.hpp"
#include "model/json.hpp"

namespace clport {
namespace {

void lint_stage(const Job& job, Workbench& bench, Check& check) {
    LintAnswer answer = bench.analyze("lint", compile_for(*job.program, *job.target));
    check.findings = std::move(answer.findings);
    if (!answer.unchecked.empty()) {
        check.status = Status::skip;
        check.reason = answer.unchecked;
    }
}

const StageRegistration lint_registration({
    .stage = Stage::lint,
    .summary = "Find what is invalid or unsafe on each target",
    .examples = {"clport lint kernels/", "clport lint -D N=64 --target apple-m1 blur.cl"},
    .checks_programs = true,
    .uses_targets = true,
    .check = lint_stage,
});

} // namespace
} // namespace clport
