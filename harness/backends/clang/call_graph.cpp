#include "backends/clang/call_graph.hpp"

#include <llvm/ADT/SetVector.h>

namespace clport {

using namespace clang;

const FunctionDecl* definition_called(const CallExpr& call) {
    const FunctionDecl* callee = call.getDirectCallee();
    const FunctionDecl* definition = callee != nullptr ? callee->getDefinition() : nullptr;
    return definition != nullptr && definition->getBody() != nullptr ? definition : nullptr;
}

const CallGraph::Uses& CallGraph::uses_of(const FunctionDecl& function) {
    const auto [entry, is_new] = uses_.try_emplace(&function);
    Uses& uses = entry->second;
    if (!is_new || function.getBody() == nullptr)
        return uses;
    for_each_node(*function.getBody(), [&](const Stmt& node) {
        if (const auto* call = dyn_cast<CallExpr>(&node)) {
            if (definition_called(*call) != nullptr)
                uses.calls.push_back(call);
            else if (call->getDirectCallee() != nullptr && builtin_name(*call).empty())
                uses.bodiless_calls.push_back(call);
        } else if (const auto* reference = dyn_cast<DeclRefExpr>(&node)) {
            const auto* variable = dyn_cast<VarDecl>(reference->getDecl());
            const LangAS space = reference->getDecl()->getType().getAddressSpace();
            if (variable != nullptr && reference->isNonOdrUse() != NOUR_Unevaluated &&
                (space == LangAS::opencl_constant || space == LangAS::opencl_local))
                add_once(uses.variables, variable);
        }
    });
    return uses;
}

std::vector<const FunctionDecl*> CallGraph::reach_of(const FunctionDecl& function) {
    llvm::SetVector<const FunctionDecl*> reach;
    reach.insert(&function);
    for (std::size_t next = 0; next < reach.size(); ++next) {
        for (const CallExpr* call : uses_of(*reach[next]).calls)
            reach.insert(definition_called(*call));
    }
    return {reach.begin(), reach.end()};
}

std::vector<const VarDecl*> CallGraph::variables_of(const FunctionDecl& function, LangAS space) {
    std::vector<const VarDecl*> variables;
    for (const FunctionDecl* each : reach_of(function)) {
        for (const VarDecl* variable : uses_of(*each).variables) {
            const VarDecl* definition = variable->getDefinition();
            if (definition != nullptr && !definition->isInvalidDecl() &&
                definition->getType().getAddressSpace() == space)
                add_once(variables, definition);
        }
    }
    return variables;
}

std::vector<const Expr*> CallGraph::arguments_for(const ParmVarDecl& parameter) {
    std::vector<const Expr*> arguments;
    const unsigned index = parameter.getFunctionScopeIndex();
    for (const Decl* declaration : ast_.getTranslationUnitDecl()->decls()) {
        const auto* caller = dyn_cast<FunctionDecl>(declaration);
        if (caller == nullptr || !caller->doesThisDeclarationHaveABody())
            continue;
        for (const CallExpr* call : uses_of(*caller).calls) {
            if (definition_called(*call) == parameter.getDeclContext() && index < call->getNumArgs())
                arguments.push_back(call->getArg(index));
        }
    }
    return arguments;
}

} // namespace clport
