#pragma once

#include <clang/Lex/Token.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringSet.h>

#include <string_view>

namespace clport {

/// Calls `visit` on each token of the text as it is written, with no preprocessing. The text must be followed by a NUL.
void for_each_token(std::string_view text, llvm::function_ref<void(const clang::Token&, std::string_view)> visit);

/// The identifiers of such a text, those in dead branches too. Kept for the life of the process where the text is a
/// header's, so that a shared one is read once.
llvm::StringSet<> names_in(std::string_view text);
const llvm::StringSet<>& names_in_header(std::string_view text);

} // namespace clport
