#include "backends/clang/flow/uniformity/uniformity.hpp"

#include <fmt/format.h>

namespace clport::divergent_barrier_rule {
namespace {

using namespace clang;
using namespace flow;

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

void report_argument(Lint& lint, const CallExpr& call, const Expr& argument) {
    Finding& finding =
        report_at(lint, call, argument,
                  fmt::format("work-items of one group give {} different arguments; some devices use those "
                              "of one work-item, and others a mixture",
                              builtin_name(call)));
    finding.hint = "let every work-item name the whole copy, which the group then makes once";
    lint.note(finding, argument.getBeginLoc(), "this argument differs between work-items");
}

Finding& report_call(Lint& lint, const Divergence& divergence, const CallExpr& call, Scope scope) {
    auto& functions = lint.shared<Functions>();
    const FunctionDecl* callee = functions.callee(call);
    const CallExpr& inner = callee != nullptr ? *functions.effects(*callee->getBody()).convergent_call(scope) : call;
    const bool repeats = is_loop(*divergence.branch);
    const std::string_view group = scope == Scope::work_group ? "group" : "sub-group";
    const std::string who = repeats ? fmt::format("work-items of one {} differ in how often they reach", group)
                                    : fmt::format("only some work-items of a {} reach", group);
    Finding& finding =
        report_at(lint, call, *divergence.varying,
                  fmt::format("{} this {}{}; a GPU may hang, and a CPU device crash or give wrong results", who,
                              callee != nullptr ? fmt::format("call of '{}', and so its ", name_of(*callee)) : "",
                              builtin_name(inner)));
    finding.hint = repeats
                       ? "give the loop the same bounds for the whole group, and test the work-item's index inside it"
                       : "let every work-item come here, and put only the work under the condition";
    lint.note(finding, divergence.varying->getBeginLoc(), "this condition differs between work-items");
    if (callee != nullptr)
        lint.note(finding, inner.getBeginLoc(), fmt::format("{} is called here", builtin_name(inner)));
    return finding;
}

void report_branch(Lint& lint, const Divergence& divergence, Scope scope) {
    Finding& finding = report_call(lint, divergence, *divergence.calls.front(), scope);
    for (const CallExpr* other : llvm::drop_begin(divergence.calls)) {
        finding.notes.push_back({lint.parse().place_of_use(other->getBeginLoc()), "the same holds for this call"});
        if (report_call(lint, divergence, *other, scope).place != finding.place)
            lint.fold_last_into(finding);
    }
}

void check_kernel(Lint& lint, const FunctionDecl& kernel) {
    auto& functions = lint.shared<Functions>();
    llvm::DenseSet<const Expr*> reported;
    for (const Scope scope : {Scope::work_group, Scope::sub_group}) {
        if (!functions.has_convergent_call(scope))
            continue;
        const Uniformity uniformity(functions, kernel, scope);
        for (const auto& [varying, divergence] : uniformity.divergences()) {
            if (divergence.branch == nullptr)
                report_argument(lint, *divergence.calls.front(), *varying);
            else if (reported.insert(varying).second)
                report_branch(lint, divergence, scope);
        }
    }
}

void check(Lint& lint) {
    for (const FunctionDecl* kernel : lint.shared<Functions>().kernels())
        check_kernel(lint, *kernel);
}

const Rule rule("divergent-barrier", {on_flow(check)});

} // namespace
} // namespace clport::divergent_barrier_rule
