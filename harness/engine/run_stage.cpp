#include "engine/stages.hpp"

namespace clport {

void run_stage(const Job&, Workbench&, Check& check) {
    check.status = Status::error;
    check.reason = "this build has no run stage";
}

} // namespace clport
