#pragma once

// Chooses the launches to trace, and tells the kernel's races from those of a wrongly guessed work-group size.
//
// A size that indexes outside an array, or reads what nothing wrote, is not one that the kernel was written for. A race
// is reported if every other size has one. It also is if one size has a race and no write-write collision, and only
// groups within one wavefront are free of it. A kernel that uses sub-groups must race at each usual sub-group size.

#include "backends/clang/flow/trace/tracer.hpp"

namespace clport::flow {

struct ShownRaces {
    Launch launch;
    std::vector<Race> races;
};

/// The races of one launch that shows them; nothing for a kernel that is not shown to have any.
std::optional<ShownRaces> find_races(Functions& functions, const clang::FunctionDecl& kernel);

} // namespace clport::flow
