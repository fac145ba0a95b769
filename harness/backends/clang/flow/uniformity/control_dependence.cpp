#include "backends/clang/flow/uniformity/control_dependence.hpp"

#include "backends/clang/flow/functions.hpp"

#include <clang/Analysis/Analyses/Dominators.h>

namespace clport::flow {

using namespace clang;

ControlDependence::ControlDependence(CFG& graph) : post_dominators_(graph.getNumBlockIDs()) {
    CFGPostDomTree tree(&graph);
    for (CFGBlock* block : graph) {
        const auto* node = tree.getBase().getNode(block);
        if (node != nullptr && node->getIDom() != nullptr)
            post_dominators_[block->getBlockID()] = node->getIDom()->getBlock();
    }
}

std::vector<const CFGBlock*> ControlDependence::region(const CFGBlock& branch) const {
    const CFGBlock* end = post_dominators_[branch.getBlockID()];
    if (end == nullptr)
        return {};
    std::vector<const CFGBlock*> found;
    llvm::DenseSet<const CFGBlock*> seen{end};
    for (std::size_t next = 0; next <= found.size(); ++next) {
        for (const CFGBlock* block : successors(next == 0 ? branch : *found[next - 1])) {
            if (seen.insert(block).second)
                found.push_back(block);
        }
    }
    return found;
}

} // namespace clport::flow
