// The one walk of the syntax tree that feeds all rules.

#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/errors/unconfigured.hpp"
#include "backends/clang/findings.hpp"
#include "backends/clang/flow/functions.hpp"
#include "backends/clang/recovery/repaired_program.hpp"
#include "backends/clang/rule.hpp"
#include <fmt/format.h>

#include <clang/AST/DeclCXX.h>

#include <array>
#include <utility>

namespace clport {

using namespace clang;

class Walk {
public:
    explicit Walk(Lint& lint) : lint_(lint) {}

    void declaration(const Decl& declaration);
    void diagnostics();
    void flow();
    void end();

private:
    struct Listener {
        const Rule* rule;
        const Hook* hook;
    };
    using Listeners = std::vector<Listener>;

    template <class Predicate>
    static Listeners listeners(Predicate wanted) {
        Listeners found;
        for (const Rule* rule : all_rules()) {
            for (const Hook& hook : rule->hooks) {
                if (wanted(hook))
                    found.push_back({rule, &hook});
            }
        }
        return found;
    }

    template <auto member, class... Arguments>
    void tell(const Arguments&... arguments) {
        static const Listeners all = listeners([](const Hook& hook) { return hook.*member != nullptr; });
        for (const auto& [rule, hook] : all) {
            lint_.rule_ = rule;
            (hook->*member)(lint_, arguments...);
        }
    }

    static const Listeners& listeners_of(const Stmt& statement);
    void flow_of_repaired(const RepairedProgram& repaired);
    void function(const FunctionDecl& function);
    void statement(const Stmt* statement);
    void children(const Stmt& statement);
    void type(const TypeSourceInfo* written);

    Lint& lint_;
};

const Walk::Listeners& Walk::listeners_of(const Stmt& statement) {
    static std::array<std::optional<Listeners>, Stmt::lastStmtConstant + 1> by_class;
    std::optional<Listeners>& known = by_class[statement.getStmtClass()];
    if (!known)
        known = listeners(
            [&](const Hook& hook) { return hook.takes_statement != nullptr && hook.takes_statement(statement); });
    return *known;
}

void Walk::type(const TypeSourceInfo* written) {
    if (written == nullptr)
        return;
    for (TypeLoc part = written->getTypeLoc(); part; part = part.getNextTypeLoc()) {
        tell<&Hook::type>(part);
        if (const auto array = part.getAs<ConstantArrayTypeLoc>())
            statement(array.getSizeExpr());
    }
}

void Walk::children(const Stmt& statement) {
    if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
        for (const Decl* each : declarations->decls())
            declaration(*each);
        return;
    }
    if (const auto* cast = dyn_cast<CStyleCastExpr>(&statement))
        type(cast->getTypeInfoAsWritten());
    else if (const auto* literal = dyn_cast<CompoundLiteralExpr>(&statement))
        type(literal->getTypeSourceInfo());
    else if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(&statement);
             size != nullptr && size->isArgumentType())
        type(size->getArgumentTypeInfo());
    else if (const auto* block = dyn_cast<BlockExpr>(&statement))
        this->statement(block->getBody());
    for (const Stmt* child : statement.children())
        this->statement(child);
}

void Walk::statement(const Stmt* statement) {
    if (statement == nullptr)
        return;
    if (const auto* expression = dyn_cast<Expr>(statement); expression == nullptr || !expression->containsErrors()) {
        for (const auto& [rule, hook] : listeners_of(*statement)) {
            lint_.rule_ = rule;
            hook->statement(lint_, *statement);
        }
    }
    if (const auto* failed = dyn_cast<RecoveryExpr>(statement); failed != nullptr && !failed->subExpressions().empty())
        lint_.shared<FailedCalls>().by_location[failed->getBeginLoc()] = failed;
    lint_.ancestors_.push_back(statement);
    children(*statement);
    lint_.ancestors_.pop_back();
}

void Walk::function(const FunctionDecl& function) {
    const FunctionDecl* outer = std::exchange(lint_.function_, &function);
    for (const ParmVarDecl* parameter : function.parameters())
        declaration(*parameter);
    if (function.doesThisDeclarationHaveABody())
        statement(function.getBody());
    lint_.function_ = outer;
}

void Walk::declaration(const Decl& declaration) {
    tell<&Hook::declaration>(declaration);
    if (const auto* declarator = dyn_cast<DeclaratorDecl>(&declaration))
        type(declarator->getTypeSourceInfo());
    if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration)) {
        type(alias->getTypeSourceInfo());
    } else if (const auto* defined = dyn_cast<FunctionDecl>(&declaration)) {
        function(*defined);
    } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
        statement(variable->getInit());
    } else if (const auto* constant = dyn_cast<EnumConstantDecl>(&declaration)) {
        statement(constant->getInitExpr());
    } else if (const auto* assertion = dyn_cast<StaticAssertDecl>(&declaration)) {
        statement(assertion->getAssertExpr());
    } else if (const auto* tag = dyn_cast<TagDecl>(&declaration)) {
        for (const Decl* member : tag->decls())
            this->declaration(*member);
    }
}

void Walk::diagnostics() {
    static const Listeners all = listeners([](const Hook& hook) { return hook.diagnostic != nullptr; });
    for (const ClangDiagnostic& diagnostic : lint_.parse().diagnostics()) {
        const bool is_claimed = std::any_of(all.begin(), all.end(), [&](const Listener& listener) {
            lint_.rule_ = listener.rule;
            return contains(listener.hook->diagnostic_ids, diagnostic.id) &&
                   listener.hook->diagnostic(lint_, diagnostic);
        });
        if (diagnostic.is_error)
            lint_.reliance().on_everything = true;
        if (diagnostic.is_error && !is_claimed)
            lint_.shared<UnclaimedErrors>().errors.push_back(&diagnostic);
    }
}

void Walk::flow_of_repaired(const RepairedProgram& repaired) {
    Lint copy(lint_.compilation_, *repaired.parse);
    copy.sound_functions_.emplace();
    std::set<std::pair<std::string_view, int>> sound;
    for (const auto& [function, left_out] : repaired.functions) {
        copy.sound_functions_->insert(function);
        sound.emplace(name_of(*function), copy.parse().place_of_use(function->getLocation()).line);
    }
    for (const Decl* declaration : lint_.ast().getTranslationUnitDecl()->decls()) {
        const auto* function = dyn_cast<FunctionDecl>(declaration);
        if (function != nullptr &&
            sound.contains({name_of(*function), lint_.parse().place_of_use(function->getLocation()).line}))
            lint_.sound_functions_->insert(function);
    }
    Walk(copy).tell<&Hook::flow>();
    // No finding rests on a stand-in, so no missing macro can cure one.
    for (Reported& each : copy.reported_)
        lint_.reported_.push_back({std::move(each.finding), Basis::own_words, {}});
    append(lint_.answer_.gaps, copy.answer_.gaps);
    for (const FunctionDecl* function : copy.shared<flow::Functions>().live()) {
        Strings lines;
        for (const SourceLocation location : repaired.functions.at(function))
            add_once(lines, std::to_string(copy.parse().place_of_use(location).line));
        if (!lines.empty())
            lint_.answer_.gaps.push_back(
                fmt::format("the rules on races, barriers, bounds and unset values left out what has an error in {}, "
                            "on line{} {}",
                            name_of(*function), lines.size() > 1 ? "s" : "", in_prose(lines)));
    }
}

void Walk::flow() {
    if (lint_.parse().first_error() == nullptr) {
        tell<&Hook::flow>();
        return;
    }
    lint_.sound_functions_.emplace();
    if (!may_read_otherwise(lint_))
        flow_of_repaired(repair_program(lint_.parse()));
}

void Walk::end() {
    tell<&Hook::end>();
}

LintAnswer Lint::run(llvm::function_ref<bool(const FunctionDecl&)> is_known_clean) {
    Walk walk(*this);
    for (const Decl* declaration : ast().getTranslationUnitDecl()->decls()) {
        const auto* function = dyn_cast<FunctionDecl>(declaration);
        const bool is_settled =
            function != nullptr && function->isThisDeclarationADefinition() && is_known_clean(*function);
        top_level_function_ = function;
        if (!is_settled && !is_builtin(*declaration))
            walk.declaration(*declaration);
    }
    top_level_function_ = nullptr;
    walk.diagnostics();
    walk.flow();
    walk.end();
    answer_.findings = merged(trusted_findings(*this, std::move(reported_)));
    std::vector<Place>& unsafe = answer_.unsafe_to_fix;
    std::sort(unsafe.begin(), unsafe.end(), is_before);
    unsafe.erase(std::unique(unsafe.begin(), unsafe.end()), unsafe.end());
    return std::move(answer_);
}

} // namespace clport
