#include "engine/guess/reading/uses.hpp"

#include <deque>
#include <span>

namespace clport::guess {
namespace {

constexpr int deepest_alias = 3;

Strings keys_of(const Token& token) {
    Strings keys;
    if (token.is_name())
        keys.emplace_back(token.text);
    if (token.is_name() || token.kind == TokenKind::number) {
        for (const embedded::Hole& hole : embedded::holes_in(token.text))
            keys.push_back(hole_key(hole.name));
    }
    return keys;
}

/// Of a hole or a macro that is only a part of a token.
Role role_of_part(std::string_view before, std::string_view after) {
    if (after == "f" || after == "F")
        return Role::real;
    if (before == "convert_" || before == "as_" || (before.empty() && is_among(after, "2 3 4 8 16")))
        return Role::type;
    if (after.empty() && (is_type_word(before) || is_among(before, "vload vstore")))
        return Role::width;
    if (before.empty() && is_among(lower(after), "u l ul"))
        return Role::count;
    return before.empty() ? Role::stem : Role::suffix;
}

bool is_operand(const Token& token) {
    return token.kind == TokenKind::number || token.is(")") || token.is("]") ||
           (token.is_name() && !is_type_word(token.text) && !is_qualifier(token.text) &&
            !is_statement_word(token.text));
}

} // namespace

std::string hole_key(std::string_view name) {
    return embedded::hole_end + std::string(name);
}

Uses::Uses(std::vector<const Unit*> units) : units_(std::move(units)) {
    for (const Unit* unit : units_) {
        for (const Declaration& declaration : unit->declarations) {
            declared_.insert(declaration.name);
            if (declaration.kind == Declaration::Kind::local)
                locals_.emplace(declaration.name, unit, declaration.function);
        }
        for (const Clause& clause : unit->clauses) {
            for (std::size_t at = clause.begin; at < clause.end; ++at) {
                for (const std::string& key : keys_of(unit->words[at]))
                    uses_[key].push_back({unit, &clause, at});
            }
            for (const std::string_view target : clause.targets)
                writers_[scoped(std::string(target), *unit, clause)].push_back({unit, &clause, clause.begin});
        }
    }
}

Uses::Scoped Uses::scoped(const std::string& key, const Unit& unit, const Clause& clause) const {
    Scoped local{key, &unit, clause.function};
    return locals_.contains(local) ? local : Scoped{key, nullptr, 0};
}

const std::vector<Uses::Use>& Uses::uses_of(const std::string& key) const {
    static const std::vector<Use> none;
    const auto found = uses_.find(key);
    return found == uses_.end() ? none : found->second;
}

bool Uses::is_tested(const std::string& key) const {
    return std::ranges::any_of(uses_of(key), [](const Use& use) { return use.clause->is_condition; });
}

std::set<std::string> Uses::tested_names() const {
    std::set<std::string> names;
    for (const auto& [key, all] : uses_) {
        if (std::ranges::any_of(all, [](const Use& use) { return use.clause->is_condition; }))
            names.insert(key);
    }
    return names;
}

bool Uses::is_in_code(const std::string& key) const {
    return std::ranges::any_of(uses_of(key), [&](const Use& use) {
        return !use.clause->is_condition && !(use.word > 0 && use.unit->words[use.word - 1].is("define"));
    });
}

Place Uses::place_of(const std::string& key) const {
    const std::vector<Use>& all = uses_of(key);
    return all.empty() ? Place() : all[0].unit->place_of(all[0].unit->words[all[0].word].text);
}

std::size_t Uses::argument_count(const std::string& name) const {
    for (const Use& use : uses_of(name)) {
        const Tokens& words = use.unit->words;
        if (use.word + 2 >= words.size() || !words[use.word + 1].is("("))
            continue;
        std::size_t count = words[use.word + 2].is(")") ? 0 : 1;
        int depth = 1;
        for (std::size_t at = use.word + 2; at < words.size() && depth > 0; ++at) {
            depth += words[at].opens() ? 1 : words[at].closes() ? -1 : 0;
            count += depth == 1 && words[at].is(",") ? 1 : 0;
        }
        return count;
    }
    return 0;
}

Role Uses::role_at(const Use& use, const std::string& key, int depth) const {
    const Tokens& words = use.unit->words;
    const auto word = [&](int distance) {
        const std::size_t at = use.word + distance;
        return at < words.size() ? words[at] : Token{TokenKind::line_end, ";"};
    };
    const Token self = word(0);
    const Token before = word(-1);
    const Token after = word(1);
    const bool is_hole = key[0] == embedded::hole_end;
    // Holes in a row with no text between them are whole lines that the host may add.
    const std::vector<embedded::Hole> own = embedded::holes_in(self.text);
    if (own.size() > 1 && own.front().begin == 0 && own.back().end == self.text.size() && own[0].end == own[1].begin &&
        use.clause->function == 0 && use.word == use.clause->begin)
        return Role::nothing;
    for (const embedded::Hole& hole : is_hole ? own : std::vector<embedded::Hole>()) {
        if (hole_key(hole.name) == key && hole.end - hole.begin < self.text.size())
            return role_of_part(self.text.substr(0, hole.begin), self.text.substr(hole.end));
    }
    if (use.clause->is_condition || before.is("define"))
        return is_hole ? (before.is("define") ? Role::name : Role::count) : Role::unused;
    if (before.is("##") || after.is("##"))
        return role_of_part(before.is("##") ? word(-2).text : "", after.is("##") ? word(2).text : "");
    if (word(-2).is("define") && after.kind == TokenKind::line_end)
        return depth < deepest_alias ? std::min(role_of(std::string(before.text), depth + 1), Role::nothing)
                                     : Role::count;

    const bool starts = before.kind == TokenKind::line_end || is_among(before.text, "; { }") || before.is("else");
    const bool ends_line =
        after.kind == TokenKind::line_end || use.unit->place_of(after.text).line > use.unit->place_of(self.text).line;
    const bool follows_type = is_type_word(before.text) || (before.is("*") && (is_type_word(word(-2).text)));
    const bool precedes_keyword = is_type_word(after.text) || is_qualifier(after.text) || is_statement_word(after.text);
    if (follows_type && is_among(after.text, "( , ) = ; ["))
        return Role::name;
    if (after.is("(") && !(starts && ends_line))
        return is_hole && is_operand(before) ? Role::name : Role::function;
    if (is_qualifier(before.text) && (after.is("*") || after.is("const") || (after.is_name() && !precedes_keyword)))
        return Role::type;
    if (precedes_keyword || (starts && (ends_line || is_among(after.text, "; }"))) || (after.is("{") && before.is(")")))
        return Role::nothing;
    if (is_hole && !ends_line && is_operand(before) && !before.is(")") && (is_operand(after) && !after.closes()))
        return Role::sign;
    const bool is_cast = before.is("(") && after.is(")") && (!word(-2).is_name() || word(-2).is("return")) &&
                         ((is_operand(word(2)) && !word(2).closes()) || word(2).is("("));
    if ((after.is_name() && !ends_line) || is_cast || (after.is("*") && (starts || word(2).is(")"))))
        return Role::type;
    if (use.clause->function != 0 && is_among(before.text, "( ,") && is_among(after.text, ", )") && is_hole &&
        use.clause->targets.size() <= 1 && (word(2).is("{") || word(-3).is("void")))
        return Role::nothing;
    if (before.is("=") && word(-2).is("]") && after.is(";") && !use.clause->targets.empty() &&
        words[use.clause->begin].text != use.clause->targets[0])
        return Role::list;
    if (after.is("/"))
        return Role::dividend;
    return after.is(".") ? Role::vector : after.is("[") ? Role::array : Role::count;
}

Role Uses::role_of(const std::string& key, int depth) const {
    Role role = Role::unused;
    for (const Use& use : uses_of(key))
        role = std::min(role, role_at(use, key, depth));
    return role;
}

Strings Uses::sources_of(const Place& place) const {
    std::deque<Use> open;
    for (const Unit* unit : units_) {
        const auto covers = [&](const Clause& clause) {
            return std::any_of(&unit->words[clause.begin], unit->words.data() + clause.end, [&](const Token& token) {
                const embedded::Origin origin = unit->text.origin_of(token.text);
                return origin.line == place.line &&
                       (place.column == 0 || (origin.column <= place.column &&
                                              place.column < origin.column + static_cast<int>(token.text.size())));
            });
        };
        for (const Clause& clause : unit->file == place.file ? std::span(unit->clauses) : std::span<const Clause>()) {
            if (covers(clause))
                open.push_back({unit, &clause, 0});
        }
    }
    const std::size_t own = open.size();
    Strings keys;
    std::set<Scoped> seen;
    std::set<const Clause*> visited;
    for (std::size_t index = 0; index < open.size(); ++index) {
        const Use at = open[index];
        if (!visited.insert(at.clause).second)
            continue;
        Tokens tokens(&at.unit->words[at.clause->begin], at.unit->words.data() + at.clause->end);
        // What a name means depends on the branch that declares it. The place's own branch only lets it be seen.
        for (int branch = index < own ? no_branch : at.clause->branch; branch != no_branch;) {
            const Directive& directive = at.unit->directives[branch];
            append(tokens, directive.operands);
            branch = directive.previous != no_branch ? directive.previous : directive.parent;
        }
        for (const Token& token : tokens) {
            for (const std::string& key : keys_of(token)) {
                const Scoped name = scoped(key, *at.unit, *at.clause);
                if (!seen.insert(name).second)
                    continue;
                keys.push_back(key);
                if (const auto writers = writers_.find(name); writers != writers_.end())
                    open.insert(open.end(), writers->second.begin(), writers->second.end());
            }
        }
    }
    return keys;
}

Strings values_for(Role role, const std::string& name, bool is_hole) {
    std::string identifier = name;
    std::erase_if(identifier, [](char c) { return !is_identifier_character(c); });
    identifier = is_hole ? "the_" + identifier : name;
    if (name == "KERNEL" && role != Role::function)
        return {"__kernel"};
    switch (role) {
    case Role::type:
        if (std::ranges::any_of(words("idx index size dim int"),
                                [&](const std::string& part) { return contains(lower(name), part); }))
            return {"int", "float", "uint"};
        return {"float", "int", "uint", "float4", "float2"};
    case Role::list:
        return {"{1}"};
    case Role::function:
        return is_hole ? Strings{"", "max", "float"} : Strings{"(a)", "0", ""};
    case Role::vector:
        return {"((int4)(8))", "((float4)(0.5f))"};
    case Role::array:
        return {"((__global float*)0)", "((__global int*)0)"};
    case Role::name:
    case Role::stem:
        return {identifier, ""};
    case Role::sign:
        return {"+", "="};
    case Role::width:
        return {"4", "2"};
    case Role::real:
        return {"0.5"};
    case Role::dividend: // The quotient is often a size, and must not come to 0 or 1.
        return {"256", "0.5f", "8"};
    case Role::count:
        return {"8", "0.5f", "4", "1", "float", "", "(float2)(0.5f)", "(float3)(0.5f)"};
    case Role::nothing:
        return {"", "8", "float"};
    case Role::suffix:
        return {"0", ""};
    case Role::unused:
        break;
    }
    return {is_hole ? "" : "1"};
}

} // namespace clport::guess
