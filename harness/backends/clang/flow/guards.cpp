#include "backends/clang/flow/guards.hpp"
#include "backends/clang/recovery/stand_ins.hpp"

namespace clport::flow {

using namespace clang;

const char any_id = 0;

namespace {

/// Whether the sets grew.
bool add(const void* what, bool filters, Tested& tested) {
    const bool is_new = tested.all.insert(what).second;
    return (filters && tested.filtered.insert(what).second) || is_new;
}

} // namespace

Guards::Guards(const FunctionDecl& function, const Body& body) : function_(function), body_(body) {
    visit(function.getBody());
}

Guards::Escape Guards::visit_under(const Stmt& statement, const Expr* condition,
                                   std::initializer_list<const Stmt*> parts) {
    if (!isa<DoStmt>(statement))
        visit(condition);
    const Guard* before = current_;
    current_ = &guards_.emplace_back(Guard{&statement, condition, before});
    Escape escape = Escape::none;
    for (const Stmt* part : parts)
        escape = std::max(escape, visit(part));
    const Escape caught = is_loop(statement)           ? Escape::by_continue
                          : isa<SwitchStmt>(statement) ? Escape::by_break
                                                       : Escape::none;
    if (escape > caught)
        return escape;
    current_ = before;
    return Escape::none;
}

Guards::Escape Guards::visit(const Stmt* statement) {
    if (statement == nullptr)
        return Escape::none;
    innermost_[statement] = current_;
    note_sources(*statement);
    if (const auto* branch = dyn_cast<IfStmt>(statement))
        return visit_under(*branch, branch->getCond(), {branch->getThen(), branch->getElse()});
    if (const auto* choice = dyn_cast<ConditionalOperator>(statement))
        return visit_under(*choice, choice->getCond(), {choice->getTrueExpr(), choice->getFalseExpr()});
    if (const auto* choice = dyn_cast<BinaryConditionalOperator>(statement))
        return visit_under(*choice, choice->getCommon(), {choice->getFalseExpr()});
    if (const auto* logic = dyn_cast<BinaryOperator>(statement); logic != nullptr && logic->isLogicalOp())
        return visit_under(*logic, logic->getLHS(), {logic->getRHS()});
    if (const auto* cases = dyn_cast<SwitchStmt>(statement))
        return visit_under(*cases, cases->getCond(), {cases->getBody()});
    // A loop's condition guards its own later evaluations, so it is visited again under itself.
    if (const auto* loop = dyn_cast<WhileStmt>(statement))
        return visit_under(*loop, loop->getCond(), {loop->getCond(), loop->getBody()});
    if (const auto* loop = dyn_cast<DoStmt>(statement))
        return visit_under(*loop, loop->getCond(), {loop->getBody(), loop->getCond()});
    if (const auto* loop = dyn_cast<ForStmt>(statement)) {
        visit(loop->getInit());
        return visit_under(*loop, loop->getCond(), {loop->getCond(), loop->getBody(), loop->getInc()});
    }
    Escape escape = isa<ReturnStmt, GotoStmt>(statement) ? Escape::by_return
                    : isa<ContinueStmt>(statement)       ? Escape::by_continue
                    : isa<BreakStmt>(statement)          ? Escape::by_break
                                                         : Escape::none;
    for (const Stmt* child : statement->children())
        escape = std::max(escape, visit(child));
    return escape;
}

void Guards::note_sources(const Stmt& statement) {
    if (const Expr* changed = changed_by(statement)) {
        const VarDecl* root = root_of(*changed);
        sources_[root].push_back(&statement);
        if (root != nullptr && root->getType()->isPointerType() && !isa<ParmVarDecl>(root))
            sources_[nullptr].push_back(&statement);
    } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
        for (const Decl* declaration : declarations->decls()) {
            if (const auto* variable = dyn_cast<VarDecl>(declaration); variable != nullptr && variable->hasInit())
                sources_[variable].push_back(variable->getInit());
        }
    } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
        for (const Expr* argument : call->arguments()) {
            if (argument->getType()->isPointerType() && !argument->getType()->getPointeeType().isConstQualified())
                sources_[root_of(*argument)].push_back(call);
        }
    }
}

/// Integers in a buffer may be flags or indices that the host has chosen to keep an access in bounds. A comparison of
/// floats in a buffer is taken to allow either outcome.
void Guards::mark_condition(const Guard& guard, Tested& tested) const {
    const auto* test = dyn_cast<BinaryOperator>(guard.condition->IgnoreParenImpCasts());
    if (test == nullptr || !test->isRelationalOp()) {
        mark(*guard.condition, isa<SwitchStmt>(guard.statement), tested);
        return;
    }
    for (const Expr* side : {test->getLHS(), test->getRHS()}) {
        const QualType type = body_.source_of(*side).getType();
        if (!type->isFloatingType() || type.getAddressSpace() != LangAS::opencl_global)
            mark(*side, false, tested);
    }
}

void Guards::mark_sources(const VarDecl& variable, bool filters, Tested& tested) const {
    std::vector<const Stmt*> sources = sources_.lookup(&variable);
    if (body_.is_address_taken(variable) || variable.getType()->isAggregateType())
        llvm::append_range(sources, sources_.lookup(nullptr));
    for (const Stmt* source : sources) {
        mark(*source, filters, tested);
        // An assignment makes the variable control dependent on its guards. An initialiser does not.
        for (const Guard* guard = source != variable.getInit() ? innermost_.lookup(source) : nullptr; guard != nullptr;
             guard = guard->outer) {
            if (add(guard->statement, filters, tested) && guard->condition != nullptr)
                mark(*guard->condition, filters, tested);
        }
    }
}

void Guards::mark(const Stmt& part, bool filters, Tested& tested) const {
    if (const auto* binary = dyn_cast<BinaryOperator>(&part))
        filters |= binary->isEqualityOp() || binary->isBitwiseOp() || binary->getOpcode() == BO_Rem;
    if (const auto* call = dyn_cast<CallExpr>(&part)) {
        // A function of the user's may ask for an id, and test it or its arguments in any way.
        const bool is_unknown = builtin_name(*call).empty() || stand_in_called(*call) != StandIn::none;
        filters |= is_unknown;
        tested.has_stand_in |= stand_in_called(*call) != StandIn::none;
        if (is_unknown || is_id(builtin_kind(*call)))
            add(&any_id, filters, tested);
    }
    const auto* reference = dyn_cast<DeclRefExpr>(&part);
    if (const auto counter = body_.counters.find(reference); counter != body_.counters.end())
        add(counter->second.loop, filters, tested);
    else if (const VarDecl* variable = variable_of(reference); variable != nullptr && add(variable, filters, tested))
        mark_sources(*variable, filters, tested);
    for (const Stmt* child : part.children()) {
        if (child != nullptr)
            mark(*child, filters, tested);
    }
}

Tested Guards::tested_at(const Stmt& statement) const {
    Tested tested;
    const auto mark_conditions = [&](bool of_loops) {
        for (const Guard* guard = innermost_.lookup(&statement); guard != nullptr; guard = guard->outer) {
            if (is_loop(*guard->statement) == of_loops && guard->condition != nullptr &&
                !body_.counted_loops.contains(guard->statement))
                mark_condition(*guard, tested);
        }
        return llvm::any_of(function_.parameters(), [&](const VarDecl* each) { return tested.all.contains(each); });
    };
    tested.branches_on_parameter = mark_conditions(false);
    tested.has_parameter = mark_conditions(true);
    if (tested.has_stand_in) {
        tested.all.insert(body_.counted_loops.begin(), body_.counted_loops.end());
        tested.filtered = tested.all;
    }
    return tested;
}

bool Guards::has_fixed_condition(const Stmt& statement) const {
    const ASTContext& ast = function_.getASTContext();
    const auto is_fixed = [&](const Expr* part) { return constant_integer(body_.source_of(*part), ast).has_value(); };
    for (const Guard* guard = innermost_.lookup(&statement); guard != nullptr; guard = guard->outer) {
        if (guard->condition == nullptr || constant_integer(*guard->condition, ast))
            continue;
        const auto* test = dyn_cast<BinaryOperator>(&body_.source_of(*guard->condition));
        if (test != nullptr ? is_fixed(test->getLHS()) && is_fixed(test->getRHS()) : is_fixed(guard->condition))
            return true;
    }
    return false;
}

bool Guards::encloses(const Stmt& first, const Stmt& second) const {
    const Guard* guard = innermost_.lookup(&second);
    while (guard != nullptr && guard != innermost_.lookup(&first))
        guard = guard->outer;
    return guard == innermost_.lookup(&first);
}

} // namespace clport::flow
