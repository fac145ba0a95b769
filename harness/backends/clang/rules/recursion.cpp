#include "backends/clang/call_graph.hpp"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>

namespace clport::recursion_rule {
namespace {

using namespace clang;

/// A search in depth, in which a call of a function on the path closes a cycle.
struct Search {
    std::vector<const FunctionDecl*> path;
    /// The call that leads from each function on the path to the next.
    std::vector<const CallExpr*> calls;
    llvm::DenseSet<const FunctionDecl*> seen;
};

void report(Lint& lint, const Search& search, std::size_t start) {
    const FunctionDecl& function = *search.path[start];
    Strings others;
    for (std::size_t index = start + 1; index < search.path.size(); ++index)
        others.emplace_back(name_of(*search.path[index]));
    Finding& finding = lint.report(search.calls.back()->getExprLoc(),
                                   fmt::format("{} calls itself{}, which OpenCL C forbids: drivers refuse it or crash",
                                               name_of(function), others.empty() ? "" : " through " + in_prose(others)),
                                   Basis::own_words);
    finding.hint = "write a loop, with a stack of fixed size if it needs one";
    lint.note(finding, function.getLocation(), fmt::format("{} is defined here", name_of(function)));
    for (std::size_t index = start; index + 1 < search.calls.size(); ++index)
        lint.note(finding, search.calls[index]->getExprLoc(), "the cycle goes through this call");
}

void visit(Lint& lint, Search& search, const FunctionDecl& function) {
    if (!search.seen.insert(&function).second)
        return;
    search.path.push_back(&function);
    std::vector<const FunctionDecl*> followed;
    for (const CallExpr* call : lint.shared<CallGraph>().uses_of(function).calls) {
        const FunctionDecl* callee = definition_called(*call);
        if (contains(followed, callee))
            continue;
        followed.push_back(callee);
        search.calls.push_back(call);
        if (const auto found = std::find(search.path.begin(), search.path.end(), callee); found != search.path.end())
            report(lint, search, static_cast<std::size_t>(found - search.path.begin()));
        else
            visit(lint, search, *callee);
        search.calls.pop_back();
    }
    search.path.pop_back();
}

/// Every cycle has a call of a function whose definition is not finished yet, so a search starts only at those.
void check(Lint& lint, const CallExpr& call) {
    const FunctionDecl* callee = definition_called(call);
    if (callee != nullptr && lint.function() != nullptr &&
        (callee == lint.function() || callee != call.getDirectCallee()))
        visit(lint, lint.shared<Search>(), *lint.function());
}

const Rule rule("recursion", {on(check)});

} // namespace
} // namespace clport::recursion_rule
