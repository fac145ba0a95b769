#include "backends/clang/recovery/body_variables.hpp"

#include "backends/clang/features/builtin_names.hpp"
#include "backends/clang/recovery/stand_ins.hpp"

#include <llvm/ADT/Sequence.h>

namespace clport {

using namespace clang;

namespace {

bool is_step(const Token& token) {
    return token.isOneOf(tok::plusplus, tok::minusminus);
}

/// The constraint of an output of inline assembly, such as "=f" or "+v".
bool is_output_constraint(const Token& token) {
    return token.is(tok::string_literal) && token.getLiteralData() != nullptr &&
           contains("=+", {token.getLiteralData() + 1, 1});
}

} // namespace

bool is_assignment(const Token& token) {
    return token.isOneOf(tok::equal, tok::plusequal, tok::minusequal, tok::starequal, tok::slashequal, tok::ampequal,
                         tok::percentequal, tok::pipeequal, tok::caretequal, tok::lesslessequal,
                         tok::greatergreaterequal);
}

bool suggests_barrier(std::string_view name) {
    static const Strings parts = words("barrier sync work_group wait reduce scan");
    return llvm::any_of(parts, [&](const std::string& part) { return contains(lower(std::string(name)), part); });
}

BodyVariables::BodyVariables(const Tokens& tokens, const FunctionDecl& function,
                             const std::set<std::size_t>& unknown_names)
    : tokens_(tokens), ast_(function.getASTContext()), unknown_names_(unknown_names) {
    for (const Decl* declaration : function.decls()) {
        if (const auto* variable = dyn_cast<VarDecl>(declaration))
            variables_[tokens.index_of(variable->getLocation())] = variable;
    }
    for (const ParmVarDecl* parameter : function.parameters())
        variables_[tokens.index_of(parameter->getLocation())] = parameter;
}

bool BodyVariables::is_in_scope(std::size_t declaration, std::size_t use) const {
    return declaration < use && tokens_.find_outermost({declaration, use}, tok::r_brace) == use;
}

/// The valid variable that is named at `at` and was declared before `limit`; else null.
const VarDecl* BodyVariables::variable_named(std::size_t at, std::size_t limit) const {
    if (tokens_.name(at).empty() || unknown_names_.contains(at) || variables_.contains(at) ||
        tokens_[at - 1].isOneOf(tok::period, tok::arrow))
        return nullptr;
    for (const auto& [index, variable] : llvm::reverse(variables_)) {
        if (index < at && name_of(*variable) == tokens_.name(at))
            return index < limit && !variable->isInvalidDecl() ? variable : nullptr;
    }
    return nullptr;
}

bool BodyVariables::may_be_written(std::size_t at, QualType type) const {
    std::size_t before = at - 1;
    while (tokens_[before].is(tok::l_paren))
        --before;
    std::size_t after = at + 1;
    const bool has_parts = !type->isPointerType();
    while (tokens_[after].is(tok::r_paren) || (has_parts && tokens_[after].isOneOf(tok::period, tok::l_square)))
        after = (tokens_[after].is(tok::period) ? after + 1 : tokens_.closing(after)) + 1;
    const bool is_address = tokens_[before].is(tok::amp) &&
                            !tokens_[before - 1].isOneOf(tok::identifier, tok::numeric_constant, tok::r_square);
    return type->isRecordType() || is_address || is_step(tokens_[before]) || is_step(tokens_[after]) ||
           is_assignment(tokens_[after]) || is_output_constraint(tokens_[before]);
}

/// The variable, declared before `limit`, that a write to an unknown name was probably meant for; empty for none.
std::string BodyVariables::variable_meant(std::size_t at, std::size_t limit) const {
    if (!unknown_names_.contains(at) || !may_be_written(at, ast_.IntTy))
        return {};
    Strings names;
    for (const auto& [index, variable] : variables_) {
        if (index < limit && !variable->isInvalidDecl() && name_of(*variable) != tokens_.name(at))
            names.emplace_back(name_of(*variable));
    }
    return name_slipped_from(tokens_.name(at), names);
}

Strings BodyVariables::call_for(TokenRange code, Strings arguments) const {
    StandIn function = StandIn::value;
    for (std::size_t at = code.begin; at < code.end; ++at) {
        const std::string name(tokens_.name(at));
        const std::string meant = variable_meant(at, code.begin);
        if (!meant.empty()) {
            append(arguments, arguments.empty() ? Strings{"&", meant} : Strings{",", "&", meant});
        } else if (const VarDecl* variable = variable_named(at, code.begin)) {
            if (!arguments.empty())
                arguments.emplace_back(",");
            append(arguments, may_be_written(at, variable->getType()) ? Strings{"&", name} : Strings{name});
        } else if (!name.empty() && (tokens_[at + 1].is(tok::l_paren) || contains(name, "barrier"))) {
            const bool is_unknown = unknown_names_.contains(at);
            if (suggests_barrier(name) || (!is_unknown && !is_standard_name(name)))
                function = StandIn::barrier;
            else if (function == StandIn::value && !is_standard_name(name))
                function = StandIn::call;
        }
    }
    arguments.insert(arguments.begin(), {name_of(function), "("});
    arguments.emplace_back(")");
    return arguments;
}

Strings BodyVariables::call_for_macro(TokenRange use) const {
    const auto [begin, end] = use;
    Strings call{name_of(StandIn::barrier), "(", stand_in_length};
    for (const auto& [index, variable] : variables_) {
        const auto is_use = [&, &variable = variable](std::size_t at) { return variable_named(at, begin) == variable; };
        const bool is_unset = !variable->hasInit() && !isa<ParmVarDecl>(variable) && !variable->isInvalidDecl();
        if ((is_unset && is_in_scope(index, begin)) || llvm::any_of(llvm::seq(begin, end), is_use))
            append(call, {",", "&", std::string(name_of(*variable))});
    }
    call.emplace_back(")");
    return call;
}

} // namespace clport
