#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/builtin_names.hpp"

#include "backends/clang/errors/clang_errors.hpp"

#include <clang/Basic/SourceManager.h>

#include <set>

namespace clport {
namespace {

using Kind = RootError::Kind;
namespace diag = clang::diag;

/// The user's functions, in order, by where each stands.
class FunctionRanges {
public:
    explicit FunctionRanges(const Lint& lint) : sources_(lint.parse().sources()) {
        for (const clang::Decl* declaration : lint.ast().getTranslationUnitDecl()->decls()) {
            const clang::CharSourceRange range = sources_.getExpansionRange(declaration->getSourceRange());
            if (llvm::isa<clang::FunctionDecl>(declaration) && !is_builtin(*declaration) && range.isValid())
                functions_.emplace_back(range, declaration);
        }
    }

    /// Null at program scope.
    const clang::Decl* around(clang::SourceLocation location) const {
        if (location.isInvalid())
            return nullptr;
        location = sources_.getExpansionLoc(location);
        const auto found = llvm::partition_point(functions_, [&](const auto& each) {
            return sources_.isBeforeInTranslationUnit(each.first.getEnd(), location);
        });
        return found == functions_.end() || sources_.isBeforeInTranslationUnit(location, found->first.getBegin())
                   ? nullptr
                   : found->second;
    }

private:
    const clang::SourceManager& sources_;
    std::vector<std::pair<clang::CharSourceRange, const clang::Decl*>> functions_;
};

RootError lacking(RootError root, Lack lack) {
    root.kind = lack.requirement.empty() ? Kind::configuration : Kind::requirement;
    root.lack = std::move(lack);
    return root;
}

/// An undefined macro can derail the parser without being called undeclared, as in `void f(int a MORE_PARAMETERS)`.
std::optional<RootError> unknown_macro_near(Lint& lint, RootError root) {
    for (const int distance : {0, -1}) {
        const WrittenText::Word word = lint.shared<WrittenText>().word_near(root.location, distance);
        if (!word.is_name || !is_unknown_macro(lint, word.text))
            continue;
        root.name = word.text;
        if (Lack lack = lack_of_name(lint, root.name, word.location, 1); !lack.empty()) {
            root.location = word.location;
            return lacking(root, std::move(lack));
        }
    }
    return std::nullopt;
}

bool may_come_from_macro(const ClangDiagnostic& error) {
    static const std::vector<unsigned> ids{diag::err_pp_expects_filename,     diag::err_pp_expr_bad_token_lparen,
                                           diag::err_pp_division_by_zero,     diag::err_pp_remainder_by_zero,
                                           diag::ext_param_not_declared,      diag::err_ident_list_in_fn_declaration,
                                           diag::warn_missing_type_specifier, diag::err_missing_type_specifier};
    return is_syntax_error(error) || contains(ids, error.id);
}

/// An atomic function on a type that it does not take fits all overloads equally badly, and no cast cures it.
bool is_ambiguous(const ClangDiagnostic& error) {
    return error.id == diag::err_ovl_ambiguous_call && !error.names.front().starts_with("atom");
}

RootError classify_name(Lint& lint, RootError root, std::size_t functions) {
    root.kind = Kind::undeclared_name;
    Lack lack;
    for (const std::string& part : undefined_parts(lint, root.name, root.location)) {
        const Lack own = lack_of_name(lint, part, root.location, functions);
        if (lack.empty() && !own.empty()) {
            root.name = part;
            lack.requirement = own.requirement;
        }
        append(lack.macros, own.macros);
    }
    if (lack.empty())
        lack = lack_of_name(lint, root.name, root.location, functions);
    return lack.empty() ? root : lacking(root, std::move(lack));
}

RootError classify(Lint& lint, const ClangDiagnostic& error, std::size_t functions) {
    RootError root{Kind::other, &error, error.location, undeclared_name(error), {}};
    if (error.id == diag::err_pp_hash_error)
        return lacking(root, lack_of_branch(lint, error.location));
    if (error.id == diag::err_pp_file_not_found) {
        root.name = error.names.front();
        return lacking(root, {});
    }
    if (!root.name.empty())
        return classify_name(lint, root, functions);
    if (const WrittenText::Word keyword = keyword_as_name(lint, error.location); keyword.is_name)
        return {Kind::keyword_as_name, &error, keyword.location, std::string(keyword.text), {}};
    if (may_come_from_macro(error)) {
        if (std::optional<RootError> macro = unknown_macro_near(lint, root))
            return *macro;
    }
    if (is_syntax_error(error))
        root.kind = Kind::syntax;
    else if (contains(overload_errors(), error.id))
        root.kind = is_ambiguous(error) ? Kind::ambiguous_call : Kind::unmatched_call;
    return root;
}

bool derails(Lint& lint, const RootError& root) {
    if (root.kind == Kind::undeclared_name)
        return root.error->id == diag::err_unknown_typename || is_used_as_type(lint, root.location);
    return root.kind != Kind::other && root.kind != Kind::ambiguous_call && root.kind != Kind::unmatched_call;
}

/// A call of what nothing declares is a fault whatever came before it.
bool is_call_of_unknown(Lint& lint, const RootError& root) {
    WrittenText& text = lint.shared<WrittenText>();
    return root.kind == Kind::undeclared_name && text.word_near(root.location, 0).text == root.name &&
           text.word_near(root.location, 1).text == "(" && !text.declarations().contains(root.name) &&
           lint.answer().unchecked.empty() && !is_standard_name(root.name) && builtin_form_hint(root.name).empty();
}

} // namespace

WrittenText::Word keyword_as_name(Lint& lint, clang::SourceLocation location) {
    static const Strings keywords = words("half local global constant private generic kernel pipe read_only write_only "
                                          "read_write restrict vec_step bool true false");
    static const Strings types = words("char uchar short ushort int uint long ulong float double size_t bool unsigned");
    WrittenText& text = lint.shared<WrittenText>();
    for (const int distance : {0, -1, 1, -2, 2, 3}) {
        const WrittenText::Word word = text.word_near(location, distance);
        if (!contains(keywords, word.text) || !contains("=;,)[(", text.word_near(location, distance + 1).text))
            continue;
        const std::string_view before = text.word_near(location, distance - 1).text;
        const bool is_pointer = before == "*" && word.text != "restrict" && word.text != "true" && word.text != "false";
        if (is_pointer || contains(types, before.substr(0, before.find_first_of("123468"))) || before.ends_with("_t"))
            return word;
    }
    return {};
}

RootErrors::RootErrors(Lint& lint) {
    const UnclaimedErrors& unclaimed = lint.shared<UnclaimedErrors>();
    if (unclaimed.errors.empty())
        return;
    const FunctionRanges functions(lint);
    std::map<std::string, std::set<const clang::Decl*>> users;
    for (const ClangDiagnostic* error : unclaimed.errors)
        users[undeclared_name(*error)].insert(functions.around(error->location));

    // The errors that follow a cause are dropped to the end of its function, or from program scope to the very end.
    std::set<const clang::Decl*> derailed;
    auto cause = unclaimed.causes.begin();
    for (const ClangDiagnostic* error : unclaimed.errors) {
        for (; cause != unclaimed.causes.end() && *cause < error; ++cause)
            derailed.insert(functions.around((*cause)->location));
        const clang::Decl* function = functions.around(error->location);
        const bool follows =
            derailed.contains(nullptr) || derailed.contains(function) || follows_syntax_error(lint, *error);
        const RootError root = classify(lint, *error, users[undeclared_name(*error)].size());
        if (!follows || (is_call_of_unknown(lint, root) && !follows_syntax_error(lint, *error)) ||
            root.kind == Kind::configuration || root.kind == Kind::requirement)
            all_.push_back(root);
        if (derails(lint, root))
            derailed.insert(function);
    }
}

std::vector<RootError> RootErrors::of_kind(Kind kind) const {
    std::vector<RootError> found;
    std::copy_if(all_.begin(), all_.end(), std::back_inserter(found),
                 [&](const RootError& root) { return root.kind == kind; });
    return found;
}

} // namespace clport
