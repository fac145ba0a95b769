#pragma once

#include <clang/Analysis/CFG.h>

#include <vector>

namespace clport::flow {

/// Control dependence, from the post-dominator tree.
class ControlDependence {
public:
    explicit ControlDependence(clang::CFG& graph);

    /// The blocks between `branch` and its immediate post-dominator. Empty in a loop that has no exit.
    std::vector<const clang::CFGBlock*> region(const clang::CFGBlock& branch) const;

private:
    /// Each block's immediate post-dominator, by the block's number.
    std::vector<const clang::CFGBlock*> post_dominators_;
};

} // namespace clport::flow
