#include "backends/clang/flow/memory/first_reads.hpp"

#include <clang/Analysis/Analyses/UninitializedValues.h>
#include <fmt/format.h>

namespace clport::uninitialised_rule {
namespace {

using namespace clang;
using namespace flow;

void report(Lint& lint, const FirstRead& found) {
    const std::string_view name = name_of(*found.variable);
    const bool is_shared = is_local(found.variable->getType());
    const bool is_whole = variable_of(found.read) != nullptr;
    Finding& finding = lint.report(
        found.read->getBeginLoc(),
        fmt::format(
            "{}'{}' is read before anything is written to it; it may start as 0 on one device and as anything on "
            "the next",
            is_whole || isa<CallExpr>(found.read) ? "" : "this part of ", name));
    finding.hint = is_shared ? "write it first, and then call barrier(CLK_LOCAL_MEM_FENCE)"
                             : fmt::format("give '{}' a first value", name);
    if (found.inner_read != nullptr)
        lint.note(finding, found.inner_read->getBeginLoc(), "the called function reads it here");
    lint.note(finding, found.variable->getLocation(), fmt::format("'{}' is declared here", name));
}

/// The last test of `if ... else if ...` may cover all that is left, unless it picks one value of an argument.
bool may_complete_chain(const IfStmt& branch, const FunctionDecl& function) {
    bool is_in_chain = false;
    for_each_node(*function.getBody(), [&](const Stmt& node) {
        is_in_chain |= isa<IfStmt>(node) && cast<IfStmt>(node).getElse() == &branch;
    });
    const auto* test = dyn_cast<BinaryOperator>(branch.getCond()->IgnoreParenImpCasts());
    const bool picks_value = test != nullptr && test->getOpcode() == BO_EQ && is_kernel(function) &&
                             isa_and_nonnull<ParmVarDecl>(variable_of(test->getLHS())) &&
                             constant_integer(*test->getRHS(), function.getASTContext());
    return is_in_chain && !picks_value;
}

/// Takes from Clang's analysis the branches after which a variable is certain to be read with no value.
class UnsetBranches : public UninitVariablesHandler {
public:
    UnsetBranches(Lint& lint, const FunctionDecl& function, llvm::DenseSet<const VarDecl*>& reported)
        : lint_(lint), function_(function), reported_(reported) {}

    void handleUseOfUninitVariable(const VarDecl* variable, const UninitUse& use) override {
        const auto is_choice = [&](const UninitUse::Branch& branch) {
            const auto* test = dyn_cast_or_null<IfStmt>(branch.Terminator);
            return test != nullptr
                       ? branch.Output == 0 || test->getElse() != nullptr || !may_complete_chain(*test, function_)
                       : isa_and_nonnull<SwitchCase>(branch.Terminator);
        };
        const auto* branch = std::find_if(use.branch_begin(), use.branch_end(), is_choice);
        // Another work-item may be the one that writes local memory.
        if (use.getKind() != UninitUse::Sometimes || branch == use.branch_end() || is_local(variable->getType()) ||
            !reported_.insert(variable).second)
            return;
        const std::string_view name = name_of(*variable);
        Finding& finding = lint_.report(
            use.getUser()->getBeginLoc(),
            fmt::format("'{}' is read here, and one branch leaves it with whatever the device had there", name));
        finding.severity = Severity::warning;
        finding.hint = fmt::format("give '{}' a value on every path", name);
        lint_.note(finding, branch->Terminator->getBeginLoc(),
                   !isa<IfStmt>(branch->Terminator) ? "it has no value in this case"
                   : branch->Output == 0            ? "it has no value when this condition is true"
                                                    : "it has no value when this condition is false");
        lint_.note(finding, variable->getLocation(), fmt::format("'{}' is declared here", name));
    }

    void handleSelfInit(const VarDecl* /*variable*/) override {}

private:
    Lint& lint_;
    const FunctionDecl& function_;
    llvm::DenseSet<const VarDecl*>& reported_;
};

void check_branches(Lint& lint, const FunctionDecl& function, llvm::DenseSet<const VarDecl*>& reported) {
    auto& functions = lint.shared<Functions>();
    const auto is_single = [](const VarDecl* variable) { return !variable->getType()->isAggregateType(); };
    if (llvm::none_of(functions.body(function).unset_variables, is_single))
        return;
    AnalysisDeclContext& analysis = functions.analysis(function);
    UnsetBranches handler(lint, function, reported);
    UninitVariablesAnalysisStats statistics{};
    if (const CFG* graph = functions.graph(function))
        runUninitializedVariablesAnalysis(function, *graph, analysis, handler, statistics);
}

void check(Lint& lint) {
    for (const FunctionDecl* function : lint.shared<Functions>().live()) {
        llvm::DenseSet<const VarDecl*> reported;
        for (const FirstRead& found : lint.shared<FirstReads>().of(*function)) {
            report(lint, found);
            reported.insert(found.variable);
        }
        check_branches(lint, *function, reported);
    }
}

const Rule rule("uninitialised", {on_flow(check)});

} // namespace
} // namespace clport::uninitialised_rule
