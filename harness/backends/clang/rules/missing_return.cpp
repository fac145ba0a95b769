#include "backends/clang/rule.hpp"

#include <fmt/format.h>

namespace clport::missing_return_rule {
namespace {

using namespace clang;

/// Also inside braces of its own.
bool is_if(const Stmt* statement) {
    const auto* block = dyn_cast_or_null<CompoundStmt>(statement);
    return block != nullptr && block->size() == 1 ? is_if(block->body_front()) : isa_and_nonnull<IfStmt>(statement);
}

/// A loop, a switch or a chain of `else if` may well return for every input that the program has.
bool plainly_goes_on(const Stmt* statement, const ASTContext& ast) {
    if (const auto* block = dyn_cast_or_null<CompoundStmt>(statement))
        return llvm::all_of(block->body(), [&](const Stmt* each) { return plainly_goes_on(each, ast); });
    if (const auto* branch = dyn_cast_or_null<IfStmt>(statement)) {
        if (const auto known = constant_integer(*branch->getCond(), ast))
            return plainly_goes_on(*known != 0 ? branch->getThen() : branch->getElse(), ast);
        return plainly_goes_on(branch->getThen(), ast) ||
               (!is_if(branch->getElse()) && plainly_goes_on(branch->getElse(), ast));
    }
    bool may_leave = false;
    if (statement != nullptr)
        for_each_node(*statement, [&](const Stmt& node) {
            const auto* call = dyn_cast<CallExpr>(&node);
            may_leave |=
                isa<ReturnStmt, GotoStmt, AsmStmt>(node) ||
                (call != nullptr && call->getDirectCallee() != nullptr && call->getDirectCallee()->isNoReturn());
        });
    return !may_leave;
}

/// `if (a) return 1; if (b) return 2;` is a chain too, whatever lies between.
bool ends_in_tests(const CompoundStmt& body, const ASTContext& ast) {
    const auto* last = dyn_cast_or_null<IfStmt>(body.body_back());
    return last != nullptr && last->getElse() == nullptr && llvm::any_of(body.body(), [&](const Stmt* each) {
               return each != last && isa<IfStmt>(each) && !plainly_goes_on(cast<IfStmt>(each)->getThen(), ast);
           });
}

void check(Lint& lint, const FunctionDecl& function) {
    const auto* body =
        function.doesThisDeclarationHaveABody() ? dyn_cast_or_null<CompoundStmt>(function.getBody()) : nullptr;
    if (body == nullptr || function.getReturnType()->isVoidType() || isa_and_nonnull<ReturnStmt>(body->body_back()) ||
        lint.parse().first_error() != nullptr || ends_in_tests(*body, lint.ast()) || !plainly_goes_on(body, lint.ast()))
        return;
    lint.rely_on_callers();
    if (function.isUsed())
        lint.report(body->getRBracLoc(),
                    fmt::format("{} can get here, and then returns whatever the device had there", name_of(function)))
            .hint = "return a value on every path, or declare it void";
}

const Rule rule("missing-return", {on(check)});

} // namespace
} // namespace clport::missing_return_rule
