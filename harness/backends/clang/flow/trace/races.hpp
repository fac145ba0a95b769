#pragma once

// Chooses the work-groups to try, and decides which races are the kernel's fault and not that of a wrong choice.
//
// A group that leaves an array or reads what nobody wrote is not one that the kernel was written for. A race is shown
// if all other groups have one, or if a group has one although no two of its work-items write the same element and only
// groups within one wavefront are free of it. A kernel that uses sub-groups must have a race with each usual size of
// those.

#include "backends/clang/flow/trace/tracer.hpp"

namespace clport::flow {

struct ShownRaces {
    Launch launch;
    std::vector<Race> races;
};

/// The races of one launch that shows them; nothing for a kernel that is not shown to have any.
std::optional<ShownRaces> find_races(Functions& functions, const clang::FunctionDecl& kernel);

} // namespace clport::flow
