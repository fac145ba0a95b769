#include "backends/clang/reuse/body_extent.hpp"

#include "backends/clang/reuse/words.hpp"

#include <clang/AST/Stmt.h>
#include <clang/Lex/Preprocessor.h>

namespace clport {
namespace {

/// Whether it has no directive but whole #if blocks and what unrolls a loop.
bool is_self_contained(std::string_view body) {
    if (!contains(body, "#"))
        return true;
    bool is_so = true;
    int depth = 0;
    std::string_view previous;
    const std::string text(body);
    for_each_token(text, [&](const clang::Token& /*token*/, std::string_view word) {
        if (previous == "pragma")
            is_so = is_so && (word == "unroll" || word == "nounroll");
        else if (previous == "#" && word.starts_with("if"))
            ++depth;
        else if (previous == "#" && word == "endif")
            is_so = is_so && depth-- > 0;
        else if (previous == "#")
            is_so = is_so && (word == "pragma" || depth > 0) && word != "define" && word != "undef" &&
                    word != "include" && word != "line";
        previous = word;
    });
    return is_so && depth == 0;
}

} // namespace

std::optional<BodyExtent> extent_of_body(const Parse& parse, const clang::FunctionDecl& function) {
    const clang::SourceManager& sources = parse.sources();
    const clang::CharSourceRange range = sources.getExpansionRange(function.getBody()->getSourceRange());
    const auto [id, open] = sources.getDecomposedLoc(range.getBegin());
    const auto [last_id, close] = sources.getDecomposedLoc(range.getEnd());
    const auto file = parse.user_files().find(id);
    if (id != last_id || file == parse.user_files().end() ||
        !is_self_contained(sources.getBufferData(id).slice(open, close)))
        return std::nullopt;
    BodyExtent body{{open, close}, {}};
    for (const OffsetRange left_out : file->second) {
        if (body.braces.holds(left_out.begin))
            body.left_out.push_back(left_out);
    }
    return body;
}

void leap_over(const BodyExtent& body, clang::Preprocessor& preprocessor) {
    // Null inside a macro. Clang has no other kind of lexer, and no way to ask.
    auto* lexer = static_cast<clang::Lexer*>(preprocessor.getCurrentLexer()); // NOLINT(*-static-cast-downcast)
    const auto [open, close] = body.braces;
    if (lexer == nullptr || lexer->getCurrentBufferOffset() != open + 1 || close >= lexer->getBuffer().size() ||
        lexer->getBuffer()[open] != '{' || lexer->getBuffer()[close] != '}')
        return;
    lexer->seek(close, false);
    for (const auto [begin, end] : body.left_out) {
        const clang::SourceLocation start = lexer->getFileLoc();
        const clang::SourceRange range(start.getLocWithOffset(static_cast<int>(begin)),
                                       start.getLocWithOffset(static_cast<int>(end)));
        preprocessor.getPPCallbacks()->SourceRangeSkipped(range, range.getEnd());
    }
}

} // namespace clport
