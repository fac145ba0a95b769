#include "analyzer/flow/uniformity_pass.hpp"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

/// A larger function with no barrier, such as a hash's rounds, is judged by its arguments alone.
constexpr std::size_t largest_followed = 4000;
constexpr std::size_t most_patterns = 32;

const Expr* condition_of(const CFGBlock& block) {
    const auto* cases = dyn_cast_or_null<SwitchStmt>(block.getTerminatorStmt());
    return cases != nullptr ? cases->getCond() : block.getLastCondition();
}

} // namespace

Uniformity::Uniformity(Functions& functions, const FunctionDecl& kernel)
    : functions_(functions), group_(functions, kernel) {
    if (functions.effects(*kernel.getBody()).group_call != nullptr)
        summary(kernel, std::vector<Argument>(kernel.getNumParams()));
}

const Uniformity::Summary& Uniformity::summary(const FunctionDecl& function, const std::vector<Argument>& arguments) {
    auto& known = summaries_[&function];
    for (const auto& [pattern, found] : known) {
        if (pattern == arguments)
            return found;
    }
    // A recursive call, and one past the limits, finds that nothing differs.
    const std::vector<Bytes> none(arguments.size());
    Summary& found = known.emplace_back(arguments, Summary{{}, none, none}).second;
    const Effects& effects = functions_.effects(*function.getBody());
    if (effects.group_call == nullptr && effects.size > largest_followed) {
        const auto differs = [](const Argument& each) { return (each.value | each.pointee.value_or(Bytes())).any(); };
        found.result = llvm::any_of(arguments, differs) ? ~Bytes() : Bytes();
    } else if (CFG* graph = known.size() <= most_patterns ? functions_.graph(function) : nullptr) {
        found = Pass(*this, function, *graph, arguments).run();
    }
    return found;
}

Uniformity::Pass::Pass(Uniformity& owner, const FunctionDecl& function, CFG& graph,
                       const std::vector<Argument>& arguments)
    : owner_(owner), functions_(owner.functions_), function_(function), graph_(graph), arguments_(arguments),
      addresses_(functions_, function), dependence_(graph), entries_(graph.getNumBlockIDs()),
      is_divergent_(graph.getNumBlockIDs()) {
    State& start = entries_[graph.getEntry().getBlockID()].emplace();
    for (unsigned index = 0; index < arguments.size(); ++index) {
        start[{function.getParamDecl(index)}] = arguments[index].value;
        start[{function.getParamDecl(index), true}] = arguments[index].pointee.value_or(Bytes());
    }
}

const CallExpr* Uniformity::Pass::group_call(const Stmt& statement) const {
    const auto* call = dyn_cast<CallExpr>(&statement);
    const FunctionDecl* callee = call != nullptr ? functions_.callee(*call) : nullptr;
    const bool is_one = callee != nullptr ? functions_.effects(*callee->getBody()).group_call != nullptr
                                          : call != nullptr && needs_whole_group(builtin_kind(*call));
    return is_one ? call : nullptr;
}

/// In a kernel, what comes after the last barrier cannot matter. Clang numbers the blocks from the end.
std::vector<const CFGBlock*> Uniformity::Pass::blocks_that_matter() const {
    llvm::SetVector<const CFGBlock*> found;
    for (const CFGBlock* block : graph_) {
        if (!is_kernel(function_) ||
            llvm::any_of(elements(*block), [&](const Stmt* each) { return group_call(*each); }))
            found.insert(block);
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const CFGBlock* before : found[next]->preds()) {
            if (before != nullptr)
                found.insert(before);
        }
    }
    std::vector<const CFGBlock*> blocks(found.begin(), found.end());
    llvm::sort(blocks,
               [](const CFGBlock* left, const CFGBlock* right) { return left->getBlockID() > right->getBlockID(); });
    return blocks;
}

void Uniformity::Pass::judge_branch(const CFGBlock& block) {
    if (successors(block).size() < 2 || value_of(condition_of(block)).none() || divergent_regions_.count(&block) != 0)
        return;
    // The region of a branch lies inside any region that holds the branch.
    if (is_divergent_[block.getBlockID()])
        return;
    const auto* loop = dyn_cast_or_null<ForStmt>(block.getTerminatorStmt());
    const auto differs = [&](const Expr& part) { return value_of(&part).any(); };
    if (loop != nullptr && owner_.group_.has_equal_rounds(*loop, functions_.body(function_), differs))
        return;
    for (const CFGBlock* dependent : divergent_regions_[&block] = dependence_.region(block))
        is_divergent_[dependent->getBlockID()] = true;
    has_changed_ = true;
}

void Uniformity::Pass::run_block(const CFGBlock& block) {
    state_ = *entries_[block.getBlockID()];
    in_divergent_block_ = is_divergent_[block.getBlockID()];
    for (const Stmt* element : elements(block))
        visit(*element);
    judge_branch(block);
    for (const CFGBlock* next : successors(block)) {
        std::optional<State>& entry = entries_[next->getBlockID()];
        if (!entry) {
            entry = state_;
            has_changed_ = true;
        }
        for (const auto& [storage, bytes] : state_) {
            Bytes& known = (*entry)[storage];
            has_changed_ |= (bytes & ~known).any();
            known |= bytes;
        }
    }
}

/// A call belongs to the branch with the largest region, since that one makes the branches inside it differ too.
void Uniformity::Pass::record_divergences() {
    auto regions = divergent_regions_.takeVector();
    llvm::stable_sort(regions,
                      [](const auto& left, const auto& right) { return left.second.size() > right.second.size(); });
    const SourceManager& sources = functions_.ast().getSourceManager();
    llvm::DenseSet<const CFGBlock*> claimed;
    for (const auto& [branch, region] : regions) {
        std::vector<const CallExpr*> calls;
        for (const CFGBlock* block : region) {
            for (const Stmt* element : claimed.insert(block).second ? elements(*block) : std::vector<const Stmt*>()) {
                if (const CallExpr* call = group_call(*element))
                    calls.push_back(call);
            }
        }
        llvm::stable_sort(calls, [&](const CallExpr* left, const CallExpr* right) {
            return sources.isBeforeInTranslationUnit(left->getBeginLoc(), right->getBeginLoc());
        });
        if (!calls.empty())
            owner_.divergences_[condition_of(*branch)] = {branch->getTerminatorStmt(), condition_of(*branch), calls};
    }
}

Uniformity::Summary Uniformity::Pass::run() {
    constexpr int most_rounds = 64;
    const std::vector<const CFGBlock*> blocks = blocks_that_matter();
    has_changed_ = true;
    for (int round = 0; round < most_rounds && std::exchange(has_changed_, false); ++round) {
        for (const CFGBlock* block : blocks) {
            if (entries_[block->getBlockID()])
                run_block(*block);
        }
    }
    record_divergences();
    Summary summary{result_, {}, {}};
    State end = entries_[graph_.getExit().getBlockID()].value_or(State());
    for (const ParmVarDecl* parameter : function_.parameters()) {
        summary.written.push_back(written_[{parameter, true}]);
        summary.differing.push_back(end[{parameter, true}]);
    }
    return summary;
}

} // namespace clport::flow
