#pragma once

#include "backends/clang/parsing/parse.hpp"

#include <clang/Lex/Token.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <string_view>

namespace clport {

/// Calls `visit` on each token of the text as it is written, with no preprocessing. The text must be followed by a NUL.
void for_each_token(std::string_view text, llvm::function_ref<void(const clang::Token&, std::string_view)> visit);

/// The offsets at which each identifier stands in a text. One that an #if or #elif tests has the offset 0, since the
/// preprocessor reads some of those lines even in what it leaves out.
using NameIndex = llvm::StringMap<std::vector<unsigned>>;

std::shared_ptr<const NameIndex> index_names(std::string_view text);

/// The identifiers that a parse has met in the user's files and options, or has made by ##.
class MentionedNames {
public:
    MentionedNames(const Compilation& compilation, const Parse& parse, const std::shared_ptr<const NameIndex>& source);

    bool contains(llvm::StringRef name) const;

private:
    struct Text {
        std::shared_ptr<const NameIndex> index;
        std::vector<OffsetRange> left_out;
    };

    std::vector<Text> texts_;
};

} // namespace clport
