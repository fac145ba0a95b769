#include "analyzer/reuse/words.hpp"

#include "support/hash.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <map>

namespace clport {

void for_each_token(std::string_view text, llvm::function_ref<void(const clang::Token&, std::string_view)> visit) {
    clang::LangOptions language;
    language.LineComment = language.C99 = language.Digraphs = 1;
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
    clang::Token token{};
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token))
        visit(token, {lexer.getBufferLocation() - token.getLength(), token.getLength()});
}

llvm::StringSet<> names_in(std::string_view text) {
    llvm::StringSet<> names;
    for_each_token(text, [&](const clang::Token& token, std::string_view word) {
        if (token.is(clang::tok::raw_identifier))
            names.insert(word);
    });
    return names;
}

const llvm::StringSet<>& names_in_header(std::string_view text) {
    static std::map<std::string, llvm::StringSet<>> known;
    const auto [entry, is_new] = known.try_emplace(hash_of(text));
    if (is_new)
        entry->second = names_in(text);
    return entry->second;
}

} // namespace clport
