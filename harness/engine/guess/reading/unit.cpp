#include "engine/guess/reading/unit.hpp"

#include <span>

namespace clport::guess {
namespace {

class UnitReader {
public:
    explicit UnitReader(Unit& unit) : unit_(unit), tokens_(embedded::tokenise(unit.text.text)) {}

    void read() {
        for (std::size_t at = 0; at < tokens_.size(); ++at) {
            if (tokens_[at].kind == TokenKind::directive)
                add_directive(tokens_[at]);
            else
                add_word(tokens_[at], at + 1 < tokens_.size() ? tokens_[at + 1].text : ";");
        }
        end_clause();
    }

private:
    struct Nesting {
        int braces = 0;
        int brackets = 0;
        bool is_in_function = false;
        bool is_in_enum = false;
    };

    void end_clause() {
        clause_.end = unit_.words.size();
        clause_.function = nesting_.is_in_function || has_parameters_ ? functions_ : 0;
        clause_.branch = branch_;
        if (clause_.end > clause_.begin)
            unit_.clauses.push_back(std::move(clause_));
        clause_ = {.begin = unit_.words.size()};
        has_assigned_ = false;
    }

    void declare(std::string_view name, Declaration::Kind kind) {
        clause_.targets.push_back(name);
        unit_.declarations.push_back({name, kind, branch_, kind == Declaration::Kind::local ? functions_ : 0});
    }

    void add_directive(const Token& token) {
        const Tokens parts = embedded::directive_tokens(token);
        if (parts.empty())
            return;
        end_clause();
        Directive directive{parts[0].text, {parts.begin() + 1, parts.end()}, branch_};
        const bool continues = is_among(directive.name, "elif else endif") && branch_ != no_branch;
        if (continues) {
            directive.previous = branch_;
            branch_ = directive.parent = unit_.directives[branch_].parent;
            // Each branch starts from the same brackets.
            if (directive.name != "endif")
                nesting_ = before_branches_.back();
            else
                before_branches_.pop_back();
        }
        clause_.is_condition = directive.starts_branch();
        if (directive.name == "define" && parts.size() > 1)
            declare(parts[1].text, Declaration::Kind::macro);
        if (clause_.is_condition || directive.name == "define") {
            unit_.words.push_back({TokenKind::line_end, token.text.substr(0, 1)});
            append(unit_.words, parts);
            unit_.words.push_back({TokenKind::line_end, token.text.substr(0, 1)});
            end_clause();
        }
        if (directive.name.starts_with("if"))
            before_branches_.push_back(nesting_);
        if (directive.name.starts_with("if") || (continues && directive.name != "endif"))
            branch_ = static_cast<int>(unit_.directives.size());
        unit_.directives.push_back(std::move(directive));
    }

    bool is_declared_here(const Token& name, std::string_view next) const {
        if (is_type_word(name.text) || is_qualifier(name.text) || name.is("__attribute__") ||
            !is_among(next, "= , ; ) [ ( { } __attribute__"))
            return false;
        const bool is_outside = nesting_.brackets == 0 || (nesting_.braces == 0 && nesting_.brackets == 1);
        if (before_.is_name())
            return !is_statement_word(before_.text) && !(before_.is("struct") && next != "{") &&
                   (is_outside || is_type_word(before_.text));
        if (before_.is("*"))
            return is_outside && !has_assigned_ && unit_.words.size() > clause_.begin + 1 &&
                   !unit_.words[clause_.begin].is("return");
        if (nesting_.is_in_enum)
            return before_.is("{") || before_.is(",");
        if (before_.is(","))
            return nesting_.brackets == 0 && !clause_.targets.empty();
        return nesting_.braces == 0 && nesting_.brackets == 0 && ((before_.is("}") && next != "(") || before_.is(")"));
    }

    void add_word(const Token& token, std::string_view next) {
        using Kind = Declaration::Kind;
        if (token.is_name() && is_declared_here(token, next)) {
            const bool is_outermost = nesting_.braces == 0 && nesting_.brackets == 0;
            const bool is_local = nesting_.is_in_function || (nesting_.braces == 0 && !is_outermost);
            if (is_outermost && next == "(") {
                ++functions_;
                has_parameters_ = true;
            }
            if (is_local || is_outermost || nesting_.is_in_enum)
                declare(token.text, is_local ? Kind::local : next == "(" ? Kind::function : Kind::global);
            else
                clause_.targets.push_back(token.text);
        }
        unit_.words.push_back(token);
        if (token.kind == TokenKind::punctuation)
            add_sign(token);
        if (token.is("enum"))
            awaits_enum_ = true;
        before_ = token;
    }

    void add_sign(const Token& token) {
        if (is_among(token.text, "= += -= *= /= %= |= &= ^=")) {
            const auto written = std::span(unit_.words).subspan(clause_.begin);
            const auto first = std::ranges::find_if(written, &Token::is_name);
            if (!has_assigned_ && clause_.targets.empty() && first != written.end() && !is_statement_word(first->text))
                clause_.targets.push_back(first->text);
            has_assigned_ = true;
        }
        nesting_.brackets = std::max(0, nesting_.brackets + (is_among(token.text, "( [")   ? 1
                                                             : is_among(token.text, ") ]") ? -1
                                                                                           : 0));
        const bool is_initialiser = initialiser_depth_ > 0 || (token.is("{") && before_.is("="));
        if (is_initialiser) {
            initialiser_depth_ += token.is("{") ? 1 : token.is("}") ? -1 : token.is(";") ? -initialiser_depth_ : 0;
            return;
        }
        if (is_among(token.text, "; { }") || (token.is(",") && nesting_.braces == 0 && nesting_.brackets == 1))
            end_clause();
        if (token.is("{") && nesting_.braces++ == 0) {
            nesting_.is_in_function = before_.is(")") && has_parameters_;
            nesting_.is_in_enum = awaits_enum_ && !nesting_.is_in_function;
        }
        if (token.is("}") && --nesting_.braces <= 0)
            nesting_ = {};
        if (is_among(token.text, "; }") && nesting_.braces == 0)
            has_parameters_ = awaits_enum_ = false;
    }

    Unit& unit_;
    Tokens tokens_;
    Token before_;
    Clause clause_;
    Nesting nesting_;
    std::vector<Nesting> before_branches_;
    int branch_ = no_branch;
    int functions_ = 0;
    int initialiser_depth_ = 0;
    bool has_parameters_ = false;
    bool has_assigned_ = false;
    bool awaits_enum_ = false;
};

} // namespace

Unit::Unit(std::string file_name, embedded::MappedText content) : file(std::move(file_name)), text(std::move(content)) {
    UnitReader(*this).read();
}

Place Unit::place_of(std::string_view part) const {
    const embedded::Origin origin = text.origin_of(part);
    return {file, origin.line, origin.column};
}

bool Unit::mentions(std::string_view name) const {
    return std::ranges::find(words, name, &Token::text) != words.end();
}

bool is_type_word(std::string_view word) {
    const std::string_view scalar = word.substr(0, word.find_last_not_of("123468") + 1);
    return is_among(scalar, "void bool char uchar short ushort int uint long ulong half float double size_t unsigned "
                            "signed sampler_t image1d_t image2d_t image3d_t");
}

bool is_qualifier(std::string_view word) {
    return is_among(word.starts_with("__") ? word.substr(2) : word,
                    "const volatile restrict global local constant private kernel static inline typedef read_only "
                    "write_only struct enum union");
}

bool is_statement_word(std::string_view word) {
    return is_among(word, "if else for while do switch case return goto break continue sizeof");
}

} // namespace clport::guess
