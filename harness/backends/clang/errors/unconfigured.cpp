#include "backends/clang/errors/unconfigured.hpp"

#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/builtin_names.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

#include <set>

namespace clport {
namespace {

bool is_configuration(const Reported& reported) {
    return reported.finding.rule == "needs-configuration";
}

/// The places that may read otherwise once the program is configured.
class Doubts {
public:
    explicit Doubts(Lint& lint) : parse_(lint.parse()), text_(lint.shared<WrittenText>()) {
        for (const ClangDiagnostic* error : lint.shared<UnclaimedErrors>().errors) {
            lines_with_errors_.insert(line_of(error->location));
            if (derailment_.isInvalid() && is_syntax_error(*error))
                derailment_ = error->location;
        }
    }

    bool cover(clang::SourceLocation location) const {
        return location.isValid() &&
               (lines_with_errors_.contains(line_of(location)) || text_.is_conditional(location) ||
                is_in_default_value(location) ||
                (derailment_.isValid() && parse_.sources().isBeforeInTranslationUnit(derailment_, location)));
    }

private:
    std::pair<std::string, int> line_of(clang::SourceLocation location) const {
        const Place place = parse_.place_of_use(location);
        return {place.file, place.line};
    }

    /// Whether it comes from a macro that has `#ifndef NAME` just before its `#define NAME`.
    bool is_in_default_value(clang::SourceLocation location) const {
        if (!location.isMacroID())
            return false;
        const std::string_view name =
            clang::Lexer::getImmediateMacroName(location, parse_.sources(), parse_.ast().getLangOpts());
        const auto definitions = text_.declarations().find(name);
        return definitions != text_.declarations().end() &&
               llvm::any_of(definitions->second, [&](clang::SourceLocation each) {
                   return text_.word_near(each, -4).text == "ifndef" && text_.word_near(each, -3).text == name;
               });
    }

    const Parse& parse_;
    WrittenText& text_;
    std::set<std::pair<std::string, int>> lines_with_errors_;
    /// The first syntax error.
    clang::SourceLocation derailment_;
};

} // namespace

bool may_read_otherwise(Lint& lint) {
    const std::vector<RootError> roots = lint.shared<RootErrors>().of_kind(RootError::Kind::configuration);
    const auto wants_more_than_macro = [](const RootError& root) {
        return root.name.empty() || root.lack.macros.empty();
    };
    const auto is_open = [&](const std::string& name) {
        return !name.starts_with("__") && !is_feature_macro(name) && !lint.parse().preprocessor().isMacroDefined(name);
    };
    return !roots.empty() &&
           (llvm::any_of(roots, wants_more_than_macro) || lint.shared<WrittenText>().tests_any(is_open));
}

std::vector<Finding> trusted_findings(Lint& lint, std::deque<Reported> reported) {
    if (llvm::any_of(reported, is_configuration)) {
        const Doubts doubts(lint);
        std::erase_if(reported, [&](const Reported& each) {
            return !is_configuration(each) && (each.basis != Basis::own_words || doubts.cover(each.location));
        });
        // The types that a fix depends on may be among what is missing.
        for (Reported& each : reported)
            each.finding.fix.clear();
    }
    std::vector<Finding> findings;
    findings.reserve(reported.size());
    for (Reported& each : reported)
        findings.push_back(std::move(each.finding));
    return findings;
}

} // namespace clport
