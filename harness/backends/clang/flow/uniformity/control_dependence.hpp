#pragma once

#include <clang/Analysis/CFG.h>

#include <vector>

namespace clport::flow {

/// Which blocks run or not, or more or less often, by the choice of each branch.
class ControlDependence {
public:
    explicit ControlDependence(clang::CFG& graph);

    /// The blocks between `branch` and the first that all of its paths come to. Empty in a loop that never ends.
    std::vector<const clang::CFGBlock*> region(const clang::CFGBlock& branch) const;

private:
    /// By the number of the block.
    std::vector<const clang::CFGBlock*> meeting_points_;
};

} // namespace clport::flow
