#include "backends/clang/origins.hpp"

#include "backends/clang/call_graph.hpp"

#include <set>

namespace clport {
namespace {

using namespace clang;

/// The variables of each function that it assigns to or takes the address of.
struct ChangedVariables {
    std::map<const FunctionDecl*, std::set<const ValueDecl*>> by_function;
};

const Expr* changed_or_exposed_by(const Stmt& node) {
    const auto* unary = dyn_cast<UnaryOperator>(&node);
    return unary != nullptr && unary->getOpcode() == UO_AddrOf ? unary->getSubExpr() : changed_by(node);
}

bool is_never_changed(Lint& lint, const VarDecl& variable) {
    if (variable.getType().isConstant(lint.ast()))
        return true;
    const auto* function = dyn_cast<FunctionDecl>(variable.getDeclContext());
    if (function == nullptr || function->getBody() == nullptr)
        return false;
    const auto [entry, is_new] = lint.shared<ChangedVariables>().by_function.try_emplace(function);
    std::set<const ValueDecl*>& changed = entry->second;
    if (is_new) {
        for_each_node(*function->getBody(), [&](const Stmt& node) {
            const Expr* target = changed_or_exposed_by(node);
            while (const auto* part = dyn_cast_or_null<ExtVectorElementExpr>(target))
                target = part->getBase();
            if (target != nullptr)
                changed.insert(named_by(*target));
        });
    }
    return !changed.contains(&variable);
}

std::vector<const Expr*> sources_of(Lint& lint, const Expr& expression) {
    if (const auto* choice = dyn_cast<ConditionalOperator>(&expression)) {
        if (const std::optional<std::int64_t> known = constant_integer(*choice->getCond(), lint.ast()))
            return {*known != 0 ? choice->getTrueExpr() : choice->getFalseExpr()};
        return {choice->getTrueExpr(), choice->getFalseExpr()};
    }
    if (const auto* call = dyn_cast<CallExpr>(&expression); call != nullptr && definition_called(*call) != nullptr) {
        const auto* body = dyn_cast<CompoundStmt>(definition_called(*call)->getBody());
        const auto* only = body != nullptr && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_front()) : nullptr;
        if (only != nullptr && only->getRetValue() != nullptr && call->getNumArgs() == 0)
            return {only->getRetValue()};
    }
    const auto* variable = dyn_cast_or_null<VarDecl>(named_by(expression));
    if (variable == nullptr || !is_never_changed(lint, *variable))
        return {};
    if (const auto* parameter = dyn_cast<ParmVarDecl>(variable)) {
        lint.rely_on_callers();
        return lint.shared<CallGraph>().arguments_for(*parameter);
    }
    // Each program that includes an `extern` declaration may give it another value.
    if (variable->hasExternalStorage())
        lint.rely_on_callers();
    if (variable->getAnyInitializer() == nullptr)
        return {};
    return {variable->getAnyInitializer()};
}

/// Without the parentheses and the casts that leave the value as it is.
const Expr& bare(const Expr& expression) {
    const Expr* inner = expression.IgnoreParens();
    const auto* cast = dyn_cast<CastExpr>(inner);
    const bool keeps_value =
        cast != nullptr && (cast->getCastKind() == CK_LValueToRValue || cast->getCastKind() == CK_NoOp ||
                            cast->getCastKind() == CK_IntToOCLSampler);
    return keeps_value ? bare(*cast->getSubExpr()) : *inner;
}

} // namespace

std::vector<Origin> origins_of(Lint& lint, const Expr& expression) {
    std::vector<Origin> origins;
    std::set<const Expr*> seen;
    bool has_passed_variable = false;
    for (std::vector<Origin> open{{&expression}}; !open.empty();) {
        const auto [written, is_negated, may_be_ruled_out] = open.back();
        open.pop_back();
        const Expr& next = bare(*written);
        if (next.containsErrors() || !seen.insert(&next).second)
            continue;
        if (const auto* sign = dyn_cast<UnaryOperator>(&next); sign != nullptr && sign->getOpcode() == UO_Minus) {
            open.push_back({sign->getSubExpr(), !is_negated, may_be_ruled_out});
            continue;
        }
        const std::vector<const Expr*> sources = sources_of(lint, next);
        if (sources.empty())
            origins.push_back({&next, is_negated, may_be_ruled_out});
        const bool is_choice =
            isa_and_nonnull<ParmVarDecl>(named_by(next)) || (has_passed_variable && sources.size() > 1);
        has_passed_variable = has_passed_variable || isa<DeclRefExpr>(next);
        for (const Expr* source : sources)
            open.push_back({source, is_negated, may_be_ruled_out || is_choice});
    }
    return origins;
}

} // namespace clport
