#include "backends/clang/recovery/tokens.hpp"

#include <clang/Lex/Preprocessor.h>

namespace clport {

using namespace clang;

namespace {

bool opens(const Token& token) {
    return token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
}

Token token_for(const std::string& word, SourceLocation location, Preprocessor& preprocessor) {
    static const std::map<std::string, tok::TokenKind> punctuators{
        {"(", tok::l_paren}, {")", tok::r_paren}, {",", tok::comma}, {"&", tok::amp}, {";", tok::semi}};
    Token token{};
    token.startToken();
    token.setLocation(location);
    token.setLength(1);
    const auto punctuator = punctuators.find(word);
    token.setKind(punctuator != punctuators.end() ? punctuator->second : tok::identifier);
    if (token.is(tok::identifier))
        token.setIdentifierInfo(preprocessor.getIdentifierInfo(word));
    return token;
}

} // namespace

Tokens::Tokens(Preprocessor& preprocessor) : sources_(preprocessor.getSourceManager()) {
    do {
        preprocessor.Lex(tokens_.emplace_back());
        indices_[tokens_.back().getLocation()] = size() - 1;
    } while (tokens_.back().isNot(tok::eof));
}

std::string_view Tokens::name(std::size_t index) const {
    const Token& token = (*this)[index];
    return token.is(tok::identifier) ? std::string_view(token.getIdentifierInfo()->getName()) : std::string_view();
}

std::size_t Tokens::index_of(SourceLocation location) const {
    if (location.isInvalid())
        return 0;
    if (const auto found = indices_.find(location); found != indices_.end())
        return found->second;
    const auto after = llvm::partition_point(tokens_, [&](const Token& token) {
        return token.getLocation().isInvalid() ||
               !sources_.isBeforeInTranslationUnit(sources_.getExpansionLoc(location),
                                                   sources_.getExpansionLoc(token.getLocation()));
    });
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - tokens_.begin(), 1) - 1);
}

std::size_t Tokens::closing(std::size_t open) const {
    int depth = 0;
    for (std::size_t at = open; at < size(); ++at) {
        depth += opens(tokens_[at]) ? 1 : tokens_[at].isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
        if (depth <= 0)
            return at;
    }
    return size();
}

std::size_t Tokens::find_outermost(TokenRange range, llvm::function_ref<bool(const Token&)> is_wanted) const {
    for (std::size_t at = range.begin; at < range.end; ++at) {
        if (is_wanted((*this)[at]))
            return at;
        if (opens((*this)[at]))
            at = closing(at);
    }
    return range.end;
}

std::size_t Tokens::find_outermost(TokenRange range, tok::TokenKind kind) const {
    return find_outermost(range, [&](const Token& token) { return token.is(kind); });
}

std::vector<Clause> Tokens::clauses(TokenRange body) const {
    const Tokens& self = *this;
    std::vector<Clause> found;
    for (std::size_t at = body.begin; at < body.end; ++at) {
        const Token& first = self[at];
        if (first.isOneOf(tok::kw_if, tok::kw_while, tok::kw_switch, tok::kw_for)) {
            const std::size_t end = std::min(closing(at + 1), body.end);
            for (++at; at < end; at = found.back().tokens.end)
                found.push_back({{at + 1, find_outermost({at + 1, end}, tok::semi)}});
        } else if (first.isOneOf(tok::kw_case, tok::kw_default) || (!name(at).empty() && self[at + 1].is(tok::colon))) {
            at = find_outermost({at, body.end}, tok::colon);
        } else if (first.is(tok::kw___attribute)) {
            at = closing(at + 1);
        } else if (!first.isAnnotation() &&
                   !first.isOneOf(tok::l_brace, tok::r_brace, tok::semi, tok::kw_else, tok::kw_do)) {
            const bool is_return = first.is(tok::kw_return);
            const std::size_t end = find_outermost(
                {at, body.end}, [](const Token& token) { return token.isOneOf(tok::semi, tok::r_brace); });
            found.push_back({{is_return ? at + 1 : at, end}, !is_return});
            at = end;
        }
    }
    return found;
}

void TokenEdits::replace(TokenRange range, Strings words) {
    for (std::size_t at = range.begin; at < range.end; ++at) {
        replaced_[at].clear();
        added_.erase(at);
    }
    if (range.begin < range.end)
        replaced_[range.begin] = std::move(words);
    else
        added_[range.begin - 1] = std::move(words);
}

void TokenEdits::play(const Tokens& tokens, Preprocessor& preprocessor) const {
    std::vector<Token> edited;
    edited.reserve(tokens.size());
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto add = [&](const std::map<std::size_t, Strings>& edits) {
            const auto found = edits.find(at);
            for (const std::string& word : found != edits.end() ? found->second : Strings())
                edited.push_back(token_for(word, tokens[at].getLocation(), preprocessor));
            return found != edits.end();
        };
        if (!add(replaced_))
            edited.push_back(tokens[at]);
        add(added_);
    }
    // The parser looks past the end of a source that stops short, and the lexer behind these tokens is gone.
    constexpr std::size_t spare_ends = 16;
    edited.insert(edited.end(), spare_ends, tokens[tokens.size() - 1]);
    auto owned = std::make_unique<Token[]>(edited.size());
    llvm::copy(edited, owned.get());
    preprocessor.EnterTokenStream(std::move(owned), edited.size(), /*DisableMacroExpansion=*/true,
                                  /*IsReinject=*/false);
}

} // namespace clport
