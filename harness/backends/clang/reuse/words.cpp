#include "backends/clang/reuse/words.hpp"

#include "support/hash.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <map>

namespace clport {
namespace {

/// Clang keeps what ## makes in buffers of its own.
std::string pasted_tokens(const clang::SourceManager& sources) {
    std::string text;
    for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
        const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
        if (entry.isFile() && entry.getFile().getName() == "<scratch space>")
            text += entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("");
    }
    return text;
}

} // namespace

void for_each_token(std::string_view text, llvm::function_ref<void(const clang::Token&, std::string_view)> visit) {
    clang::LangOptions language;
    language.LineComment = language.C99 = language.Digraphs = 1;
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
    clang::Token token{};
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token))
        visit(token, {lexer.getBufferLocation() - token.getLength(), token.getLength()});
}

std::shared_ptr<const NameIndex> index_names(std::string_view text) {
    auto index = std::make_shared<NameIndex>();
    bool follows_hash = false;
    bool is_in_test = false;
    for_each_token(text, [&](const clang::Token& token, std::string_view word) {
        is_in_test = !token.isAtStartOfLine() &&
                     (is_in_test || (follows_hash && (word.starts_with("if") || word.starts_with("elif"))));
        follows_hash = token.is(clang::tok::hash);
        if (token.is(clang::tok::raw_identifier))
            (*index)[word].push_back(is_in_test ? 0 : static_cast<unsigned>(word.data() - text.data()));
    });
    return index;
}

MentionedNames::MentionedNames(const Compilation& compilation, const Parse& parse,
                               const std::shared_ptr<const NameIndex>& source) {
    // Kept for the life of the worker, so that a shared header is read once.
    static std::map<std::string, std::shared_ptr<const NameIndex>> headers;
    std::string macros;
    for (const std::string& macro : compilation.options.macros)
        macros += macro.substr(2) + "\n";
    texts_.push_back({index_names(macros + pasted_tokens(parse.sources())), {}});
    for (const auto& [file, left_out] : parse.user_files()) {
        if (file == parse.sources().getMainFileID()) {
            texts_.push_back({source, left_out});
            continue;
        }
        const std::string_view text = parse.sources().getBufferData(file);
        std::shared_ptr<const NameIndex>& index = headers[hash_of(text)];
        if (!index)
            index = index_names(text);
        texts_.push_back({index, left_out});
    }
}

bool MentionedNames::contains(llvm::StringRef name) const {
    return llvm::any_of(texts_, [&](const Text& text) {
        const auto found = text.index->find(name);
        return found != text.index->end() && llvm::any_of(found->second, [&](unsigned offset) {
                   return llvm::none_of(text.left_out, [&](OffsetRange range) { return range.holds(offset); });
               });
    });
}

} // namespace clport
