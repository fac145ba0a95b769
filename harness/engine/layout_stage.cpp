#include "engine/stages.hpp"

namespace clport {

void layout_stage(const Job&, Workbench&, Check& check) {
    check.status = Status::error;
    check.reason = "this build has no layout stage";
}

} // namespace clport
