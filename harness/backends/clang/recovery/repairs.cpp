#include "backends/clang/recovery/repairs.hpp"
#include "backends/clang/recovery/body_variables.hpp"
#include <llvm/ADT/Sequence.h>

#include "backends/clang/features/builtin_names.hpp"

namespace clport {

using namespace clang;

namespace {

using Step = Repairs::Step;

bool looks_like_macro(std::string_view name) {
    return !name.empty() && llvm::StringRef(name).upper() == name;
}

class BodyRepair {
public:
    BodyRepair(Repairs& repairs, const Tokens& tokens, const DefectiveBody& body)
        : repairs_(repairs), tokens_(tokens), body_(body), clauses_(tokens.clauses(body.tokens)),
          variables_(tokens, body.function, repairs.unknown_names) {}

    /// A clause gets one kind of repair in a round, since its other errors may only follow.
    bool run() {
        std::set<const Clause*> repaired;
        for (const Defect& defect : body_.defects) {
            const Clause* clause = clause_at(defect.token);
            if (clause != nullptr && is_unknown_statement(*clause, defect)) {
                if (!replace_macro_statement(*clause))
                    return false;
                repaired.insert(clause);
            } else if (repair_token(defect, clause)) {
                repaired.insert(clause);
            }
        }
        for (const Defect& defect : body_.defects) {
            const Clause* clause = clause_at(defect.token);
            if (clause != nullptr && !repaired.contains(clause) && repair_clause(*clause, defect.token))
                repaired.insert(clause);
        }
        return !repaired.empty();
    }

private:
    /// An error about a missing operand is at the token after the clause, and one about a result at its `return`.
    const Clause* clause_at(std::size_t token) const {
        const auto found = llvm::partition_point(clauses_, [&](const Clause& each) { return each.tokens.end < token; });
        return found != clauses_.end() && found->tokens.begin <= token + (tokens_[token].is(tok::kw_return) ? 1 : 0)
                   ? &*found
                   : nullptr;
    }

    bool is_first_time(std::size_t token, Step step) { return repairs_.steps_taken.emplace(token, step).second; }

    /// Whether an undefined macro starts the statement.
    bool is_unknown_statement(const Clause& clause, const Defect& defect) const {
        const std::size_t next =
            (tokens_[defect.token + 1].is(tok::l_paren) ? tokens_.closing(defect.token + 1) : defect.token) + 1;
        return defect.kind == Defect::Kind::name && clause.is_statement && defect.token == clause.tokens.begin &&
               looks_like_macro(tokens_.name(defect.token)) &&
               (tokens_[next].is(tok::identifier) ||
                tokens_.find_outermost(clause.tokens, is_assignment) == clause.tokens.end);
    }

    /// False for a macro that is followed by more, which may be the head of a loop or a branch.
    bool replace_macro_statement(const Clause& clause) {
        const auto [begin, end] = clause.tokens;
        if ((end != begin + 1 && tokens_.closing(begin + 1) + 1 != end) || !is_first_time(begin, Step::clause))
            return false;
        repairs_.left_out.insert(begin);
        repairs_.edits.replace(clause.tokens, variables_.call_for_macro(clause.tokens));
        return true;
    }

    /// The declarator that holds the token, and its variable; null if the clause declares none there.
    std::pair<TokenRange, const VarDecl*> declarator_at(const Clause& clause, std::size_t token) const {
        TokenRange part{clause.tokens.begin, tokens_.find_outermost(clause.tokens, tok::comma)};
        while (part.end < std::min(token, clause.tokens.end))
            part = {part.end + 1, tokens_.find_outermost({part.end + 1, clause.tokens.end}, tok::comma)};
        const auto found = variables_.by_token().lower_bound(part.begin);
        const bool declares =
            found != variables_.by_token().end() && found->first < tokens_.find_outermost(part, tok::equal);
        return {part, declares ? found->second : nullptr};
    }

    bool repair_token(const Defect& defect, const Clause* clause) {
        const std::size_t at = defect.token;
        if (defect.kind == Defect::Kind::specifier && is_first_time(at, Step::specifier)) {
            repairs_.edits.replace({at, at + 1}, {});
            return true;
        }
        if (defect.kind == Defect::Kind::semicolon && !repairs_.edits.is_replaced(at) &&
            (tokens_[at + 1].isAtStartOfLine() || tokens_[at + 1].is(tok::r_brace)) &&
            is_first_time(at, Step::semicolon)) {
            repairs_.edits.add_after(at, {";"});
            return true;
        }
        if (defect.kind != Defect::Kind::name || clause == nullptr || tokens_.name(at).empty() ||
            repairs_.edits.is_replaced(at) || !repairs_.unknown_names.insert(at).second)
            return false;
        if (const auto [part, variable] = declarator_at(*clause, at);
            variable != nullptr && at < tokens_.find_outermost(part, tok::equal))
            return false;
        replace_name(at, *clause);
        return true;
    }

    void replace_name(std::size_t at, const Clause& clause) {
        const std::string name(tokens_.name(at));
        const auto declared = body_.function.getASTContext().getTranslationUnitDecl()->lookup(
            DeclarationName(tokens_[at].getIdentifierInfo()));
        if (tokens_[at + 1].isNot(tok::l_paren)) {
            const bool is_alone = clause.is_statement && clause.tokens.end == clause.tokens.begin + 1;
            repairs_.edits.replace({at, at + 1}, {name_of(is_alone ? StandIn::call : StandIn::value), "(", ")"});
        } else if (!is_standard_name(name)) {
            const bool may_wait = suggests_barrier(name) || !declared.empty();
            repairs_.edits.replace({at, at + 1}, {name_of(may_wait ? StandIn::barrier : StandIn::call)});
        } else if (declared.empty() && !is_built_in_here(name) && !name.starts_with("async_") &&
                   (name.starts_with("get_") || contains(name, "_group_"))) {
            add_once(repairs_.declared_functions, name);
        } else {
            const bool may_wait = suggests_barrier(name) || name.starts_with("atomic_");
            repairs_.edits.replace({at, at + 1}, {name_of(may_wait ? StandIn::barrier : StandIn::value)});
        }
    }

    bool is_built_in_here(std::string_view name) const { return has_builtin_function(body_.parse, name); }

    bool repair_clause(const Clause& clause, std::size_t token) {
        const TokenRange whole = clause.tokens;
        const auto [part, variable] = declarator_at(clause, token);
        if (has_control_flow(whole))
            return false;
        if (tokens_[whole.begin - 1].is(tok::kw_return) && body_.function.getReturnType()->isVoidType() &&
            is_first_time(whole.begin, Step::clause)) {
            repairs_.left_out.insert(whole.begin);
            repairs_.edits.replace(whole, {});
            return true;
        }
        if (variable != nullptr && repair_declarator(clause, part, *variable))
            return true;
        const std::size_t assignment = tokens_.find_outermost(part, is_assignment);
        if (variable == nullptr && assignment < part.end && assignment <= token &&
            is_first_time(assignment, Step::value))
            leave_out({assignment + 1, part.end});
        else if (is_first_time(whole.begin, Step::clause))
            leave_out(whole);
        else
            return false;
        return true;
    }

    bool repair_declarator(const Clause& clause, TokenRange part, const VarDecl& variable) {
        const std::size_t equal = tokens_.find_outermost(part, tok::equal);
        if (variable.isInvalidDecl() && is_first_time(part.begin, Step::lengths) &&
            replace_lengths({part.begin, equal}))
            return true;
        if (equal == part.end)
            return false;
        if (!variable.isInvalidDecl() &&
            (variable.getType()->isArithmeticType() || variable.getType()->isVectorType()) &&
            is_first_time(equal, Step::value)) {
            leave_out({equal + 1, part.end});
            return true;
        }
        if (!clause.is_statement || !is_first_time(equal, Step::no_initialiser))
            return false;
        Strings statement = variables_.call_for({equal + 1, part.end}, {"&", std::string(name_of(variable))});
        statement.insert(statement.begin(), ";");
        repairs_.left_out.insert(equal);
        repairs_.edits.replace({equal, part.end}, {});
        repairs_.edits.add_after(clause.tokens.end - 1, statement);
        return true;
    }

    bool replace_lengths(TokenRange declarator) {
        bool has_replaced = false;
        for (std::size_t at = declarator.begin; at < declarator.end; ++at) {
            const TokenRange length{at + 1, tokens_[at].is(tok::l_square) ? tokens_.closing(at) : at + 1};
            if (length.end < declarator.end &&
                has_token(length, [](const Token& each) { return each.is(tok::identifier); })) {
                repairs_.edits.replace(length, {stand_in_length});
                repairs_.left_out.insert(length.begin);
                has_replaced = true;
            }
        }
        return has_replaced;
    }

    bool has_token(TokenRange range, llvm::function_ref<bool(const Token&)> is_wanted) const {
        return llvm::any_of(llvm::seq(range.begin, range.end), [&](std::size_t at) { return is_wanted(tokens_[at]); });
    }

    bool has_control_flow(TokenRange range) const {
        return has_token(range, [](const Token& token) {
            return token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_switch, tok::kw_return, tok::kw_goto,
                                 tok::kw_break, tok::kw_continue);
        });
    }

    void leave_out(TokenRange range) {
        repairs_.left_out.insert(range.begin);
        repairs_.edits.replace(range, variables_.call_for(range, {}));
    }

    Repairs& repairs_;
    const Tokens& tokens_;
    const DefectiveBody& body_;
    std::vector<Clause> clauses_;
    BodyVariables variables_;
};

} // namespace

bool Repairs::replace_type(const Tokens& tokens, std::size_t from, std::string_view name) {
    bool has_replaced = false;
    for (std::size_t at = from; at < tokens.size(); ++at) {
        if (tokens.name(at) == name && !edits.is_replaced(at) && !tokens[at - 1].isOneOf(tok::period, tok::arrow)) {
            edits.replace({at, at + 1}, {stand_in_type});
            has_replaced = true;
        }
    }
    return has_replaced;
}

bool Repairs::repair(const Tokens& tokens, const DefectiveBody& body) {
    return BodyRepair(*this, tokens, body).run();
}

bool stands_for_type(const Tokens& tokens, std::size_t index) {
    const Token& before = tokens[index - 1];
    const Token& after = tokens[index + 1];
    if (after.is(tok::star))
        return before.isOneOf(tok::semi, tok::l_brace, tok::r_brace) || tokens[index + 2].is(tok::r_paren);
    const bool is_cast = before.is(tok::l_paren) && after.is(tok::r_paren) &&
                         !tokens[index - 2].isOneOf(tok::kw_if, tok::kw_while, tok::kw_switch) &&
                         tokens[index + 2].isOneOf(tok::identifier, tok::numeric_constant, tok::l_paren);
    return is_cast || (after.is(tok::identifier) && !after.isAtStartOfLine());
}

} // namespace clport
