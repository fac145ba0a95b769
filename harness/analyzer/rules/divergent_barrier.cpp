#include "analyzer/flow/uniformity.hpp"

#include <fmt/format.h>

namespace clport::flow {
namespace {

using namespace clang;

/// A macro that only spells a barrier is not at fault, so the finding goes to its use unless it holds the condition
/// too.
Finding& report_at(Lint& lint, const CallExpr& call, const Expr& condition, std::string message) {
    const Place use = lint.parse().place_of_use(call.getBeginLoc());
    if (use == lint.parse().place(call.getBeginLoc()) || use == lint.parse().place_of_use(condition.getBeginLoc()))
        return lint.report(call.getBeginLoc(), std::move(message));
    Finding& finding = lint.report(use, std::move(message));
    lint.note(finding, call.getBeginLoc(), "the macro makes the call here");
    return finding;
}

void report(Lint& lint, const Divergence& divergence) {
    const CallExpr& call = *divergence.calls.front();
    auto& functions = lint.shared<Functions>();
    const FunctionDecl* callee = functions.callee(call);
    const CallExpr& inner = callee != nullptr ? *functions.effects(*callee->getBody()).group_call : call;
    const bool is_loop = isa<ForStmt, WhileStmt, DoStmt>(divergence.branch);
    Finding& finding =
        report_at(lint, call, *divergence.condition,
                  fmt::format("{} this {}{}; a GPU may hang, and a CPU device crash or give wrong results",
                              is_loop ? "work-items of one group differ in how often they reach"
                                      : "only some work-items of a group reach",
                              callee != nullptr ? fmt::format("call of '{}', and so its ", name_of(*callee)) : "",
                              builtin_name(inner)));
    finding.hint = is_loop
                       ? "give the loop the same bounds for the whole group, and test the work-item's index inside it"
                       : "let every work-item come here, and put only the work under the condition";
    lint.note(finding, divergence.condition->getBeginLoc(), "this condition differs between work-items");
    if (callee != nullptr)
        lint.note(finding, inner.getBeginLoc(), fmt::format("{} is called here", builtin_name(inner)));
    for (const CallExpr* other : llvm::drop_begin(divergence.calls))
        finding.notes.push_back({lint.parse().place_of_use(other->getBeginLoc()), "the same holds for this call"});
}

void check(Lint& lint, const SoundFunction& sound) {
    if (!is_kernel(sound.function))
        return;
    const Uniformity uniformity(lint.shared<Functions>(), sound.function);
    for (const auto& [condition, divergence] : uniformity.divergences())
        report(lint, divergence);
}

const Rule rule("divergent-barrier", Severity::error, {on(check)});

} // namespace
} // namespace clport::flow
