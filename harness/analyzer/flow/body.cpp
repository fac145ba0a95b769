#include "analyzer/flow/body.hpp"

namespace clport::flow {

using namespace clang;

const char any_id = 0;

namespace {

bool is_same(const Expr& left, const Expr& right, const ASTContext& ast) {
    llvm::FoldingSetNodeID first;
    llvm::FoldingSetNodeID second;
    left.IgnoreParenImpCasts()->Profile(first, ast, true);
    right.IgnoreParenImpCasts()->Profile(second, ast, true);
    return first == second;
}

bool may_end_early(const Stmt& body, const VarDecl& counter) {
    bool found = false;
    for_each_node(body, [&](const Stmt& node) {
        const auto* unary = dyn_cast<UnaryOperator>(&node);
        const bool takes_address = unary != nullptr && unary->getOpcode() == UO_AddrOf;
        found |= isa<BreakStmt, ReturnStmt, GotoStmt>(node) ||
                 variable_of(takes_address ? unary->getSubExpr() : changed_by(node)) == &counter;
    });
    return found;
}

std::optional<Counter> counter_of(const ForStmt& loop, const VarDecl& variable, const ASTContext& ast) {
    const auto* test =
        dyn_cast_or_null<BinaryOperator>(loop.getCond() != nullptr ? loop.getCond()->IgnoreParens() : nullptr);
    const Expr* start = first_value(loop, variable);
    if (test == nullptr || !test->isRelationalOp() || variable_of(test->getLHS()) != &variable || start == nullptr)
        return std::nullopt;
    const auto first = constant_integer(*start, ast);
    const auto bound = constant_integer(*test->getRHS(), ast);
    const auto step = constant_step(*loop.getInc(), ast);
    const bool rises = test->getOpcode() == BO_LT || test->getOpcode() == BO_LE;
    const auto is_small = [](std::optional<std::int64_t> value) { return value && *value == std::int32_t(*value); };
    if (!is_small(first) || !is_small(bound) || !is_small(step) || *step == 0 || rises != (*step > 0) ||
        may_end_early(*loop.getBody(), variable))
        return std::nullopt;
    const bool is_strict = test->getOpcode() == BO_LT || test->getOpcode() == BO_GT;
    const std::int64_t span = (rises ? *bound - *first : *first - *bound) - (is_strict ? 1 : 0);
    return span < 0 ? std::nullopt : std::optional(Counter{&loop, *first, *step, span / std::abs(*step) + 1});
}

class Survey {
public:
    explicit Survey(const ASTContext& ast) : ast_(ast) {}

    Body of(const FunctionDecl& function) && {
        visit(function.getBody());
        for (const Expr* condition : conditions_)
            mark_tested(*condition, false);
        body_.branches_on_parameter = llvm::any_of(
            function.parameters(), [&](const ParmVarDecl* parameter) { return body_.tested.contains(parameter); });
        for (const Expr* condition : loop_conditions_)
            mark_tested(*condition, false);
        return std::move(body_);
    }

private:
    void visit(const Stmt* statement) {
        if (statement == nullptr || isa<UnaryExprOrTypeTraitExpr>(statement))
            return;
        if (const auto* loop = dyn_cast<ForStmt>(statement)) {
            visit_loop(*loop);
            return;
        }
        note_change(*statement);
        note_use(*statement);
        note_condition(*statement);
        for (const Stmt* child : statement->children())
            visit(child);
    }

    void visit_loop(const ForStmt& loop) {
        visit(loop.getInit());
        visit(loop.getCond());
        visit(loop.getInc());
        const VarDecl* variable = loop.getInc() != nullptr ? variable_of(changed_by(*loop.getInc())) : nullptr;
        const auto counter = variable != nullptr ? counter_of(loop, *variable, ast_) : std::nullopt;
        if (counter)
            running_[variable] = *counter;
        else if (loop.getCond() != nullptr)
            loop_conditions_.push_back(loop.getCond());
        visit(loop.getBody());
        running_.erase(variable);
    }

    void note_change(const Stmt& statement) {
        if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
            for (const Decl* declaration : declarations->decls()) {
                const auto* variable = dyn_cast<VarDecl>(declaration);
                if (variable != nullptr && variable->hasInit())
                    body_.definitions[variable].values.push_back(variable->getInit());
                else if (variable != nullptr)
                    body_.bare_variables.push_back(variable);
            }
        } else if (const Expr* changed = changed_by(statement)) {
            const auto* binary = dyn_cast<BinaryOperator>(&statement);
            if (const VarDecl* variable = variable_of(changed); variable == nullptr)
                body_.accesses.push_back({changed, true});
            else if (binary != nullptr && binary->getOpcode() == BO_Assign)
                body_.definitions[variable].values.push_back(binary->getRHS());
            else
                body_.definitions[variable].updates.push_back(cast<Expr>(&statement));
        } else if (const auto* unary = dyn_cast<UnaryOperator>(&statement)) {
            if (const VarDecl* variable = variable_of(unary->getSubExpr());
                variable != nullptr && unary->getOpcode() == UO_AddrOf)
                body_.definitions[variable].is_address_taken = true;
        } else if (const auto* assembly = dyn_cast<AsmStmt>(&statement)) {
            for (const Expr* output : assembly->outputs())
                body_.definitions[variable_of(output)].is_address_taken = true;
        }
    }

    void note_use(const Stmt& statement) {
        if (const auto* reference = dyn_cast<DeclRefExpr>(&statement)) {
            if (const auto found = running_.find(reference->getDecl()); found != running_.end())
                body_.counters[reference] = found->second;
        } else if (const auto* conversion = dyn_cast<CastExpr>(&statement)) {
            const Expr* operand = conversion->getSubExpr()->IgnoreParens();
            if (conversion->getCastKind() == CK_LValueToRValue && !isa<DeclRefExpr>(operand))
                body_.accesses.push_back({operand, false});
            else if (conversion->getCastKind() != CK_LValueToRValue && conversion->getType()->isPointerType() &&
                     operand->getType()->isPointerType())
                body_.pointer_casts.push_back(conversion);
        } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
            body_.calls.push_back(call);
            if (const auto transfer = vector_transfer(*call))
                body_.accesses.push_back({call, transfer->is_store});
        }
        body_.has_blocks |= isa<BlockExpr>(statement);
    }

    void note_condition(const Stmt& statement) {
        if (const auto* branch = dyn_cast<IfStmt>(&statement))
            conditions_.push_back(branch->getCond());
        else if (const auto* choice = dyn_cast<AbstractConditionalOperator>(&statement))
            conditions_.push_back(choice->getCond());
        else if (const auto* cases = dyn_cast<SwitchStmt>(&statement))
            conditions_.push_back(cases->getCond());
        else if (const auto* loop = dyn_cast<WhileStmt>(&statement))
            loop_conditions_.push_back(loop->getCond());
        else if (const auto* logic = dyn_cast<BinaryOperator>(&statement); logic != nullptr && logic->isLogicalOp())
            conditions_.push_back(logic->getLHS());
    }

    void mark_tested(const Stmt& part, bool filters) {
        const auto mark = [&](const void* what) {
            const bool is_new = body_.tested.insert(what).second;
            return (filters && body_.filtered.insert(what).second) || is_new;
        };

        if (const auto* binary = dyn_cast<BinaryOperator>(&part))
            filters |= binary->isEqualityOp() || binary->isBitwiseOp() || binary->getOpcode() == BO_Rem;
        if (const auto* call = dyn_cast<CallExpr>(&part); call != nullptr && builtin_name(*call).ends_with("_id"))
            mark(&any_id);
        const auto* reference = dyn_cast<DeclRefExpr>(&part);
        if (const VarDecl* variable = variable_of(reference); variable != nullptr && mark(variable)) {
            for (const Expr* value : body_.definitions.lookup(variable).values)
                mark_tested(*value, filters);
        }
        for (const Stmt* child : part.children()) {
            if (child != nullptr)
                mark_tested(*child, filters);
        }
    }

    const ASTContext& ast_;
    Body body_;
    std::vector<const Expr*> conditions_;
    std::vector<const Expr*> loop_conditions_;
    llvm::DenseMap<const Decl*, Counter> running_;
};

} // namespace

const Expr* Body::only_value(const VarDecl& variable) const {
    const auto found = definitions.find(&variable);
    if (found == definitions.end() || isa<ParmVarDecl>(variable) || is_local(variable.getType()))
        return nullptr;
    const auto& [values, updates, is_address_taken] = found->second;
    return values.size() == 1 && updates.empty() && !is_address_taken ? values.front() : nullptr;
}

const Expr& Body::source_of(const Expr& expression) const {
    constexpr int longest_trail = 8;
    const Expr* source = expression.IgnoreParenCasts();
    for (int step = 0; step < longest_trail; ++step) {
        const VarDecl* variable = variable_of(source);
        const Expr* value = variable != nullptr ? only_value(*variable) : nullptr;
        if (value == nullptr)
            break;
        source = value->IgnoreParenCasts();
    }
    return *source;
}

bool Body::keeps_argument(const VarDecl& variable) const {
    return isa<ParmVarDecl>(variable) && definitions.count(&variable) == 0;
}

Body survey_body(const FunctionDecl& function) {
    return Survey(function.getASTContext()).of(function);
}

const VarDecl* variable_of(const Expr* expression) {
    return expression != nullptr ? dyn_cast_or_null<VarDecl>(named_by(*expression)) : nullptr;
}

const Expr* first_value(const ForStmt& loop, const VarDecl& counter) {
    if (const auto* declarations = dyn_cast_or_null<DeclStmt>(loop.getInit()))
        return llvm::is_contained(declarations->decls(), &counter) ? counter.getInit() : nullptr;
    const auto* assignment = dyn_cast_or_null<BinaryOperator>(loop.getInit());
    return assignment != nullptr && assignment->getOpcode() == BO_Assign &&
                   variable_of(assignment->getLHS()) == &counter
               ? assignment->getRHS()
               : nullptr;
}

const Expr* changed_by(const Stmt& statement) {
    if (const auto* binary = dyn_cast<BinaryOperator>(&statement))
        return binary->isAssignmentOp() ? binary->getLHS()->IgnoreParens() : nullptr;
    const auto* unary = dyn_cast<UnaryOperator>(&statement);
    return unary != nullptr && unary->isIncrementDecrementOp() ? unary->getSubExpr()->IgnoreParens() : nullptr;
}

std::optional<std::int64_t> constant_step(const Expr& update, const ASTContext& ast) {
    if (const auto* unary = dyn_cast<UnaryOperator>(&update))
        return unary->isIncrementOp() ? 1 : -1;
    const auto* binary = dyn_cast<BinaryOperator>(&update);
    if (binary != nullptr && binary->getOpcode() == BO_Assign) {
        const Expr* changed = binary->getLHS();
        binary = dyn_cast<BinaryOperator>(binary->getRHS()->IgnoreParenImpCasts());
        if (binary == nullptr || !is_same(*changed, *binary->getLHS(), ast))
            return std::nullopt;
    }
    const auto amount = binary != nullptr ? constant_integer(*binary->getRHS(), ast) : std::nullopt;
    if (!amount || *amount != std::int32_t(*amount))
        return std::nullopt;
    if (binary->getOpcode() == BO_AddAssign || binary->getOpcode() == BO_Add)
        return amount;
    return binary->getOpcode() == BO_SubAssign || binary->getOpcode() == BO_Sub ? std::optional(-*amount)
                                                                                : std::nullopt;
}

} // namespace clport::flow
