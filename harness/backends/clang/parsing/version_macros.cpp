#include "backends/clang/parsing/version_macros.hpp"

#include "backends/clang/parsing/parse.hpp"

#include <clang/Lex/Preprocessor.h>

#include <set>

namespace clport {
namespace {

/// 0 for another name.
int version_named(const clang::Token& token) {
    llvm::StringRef name = token.getIdentifierInfo()->getName();
    const bool is_version =
        name.consume_front("CL_VERSION_") && name.size() == 3 && llvm::isDigit(name[0]) && llvm::isDigit(name[2]);
    return is_version ? (name[0] - '0') * 100 + (name[2] - '0') * 10 : 0;
}

class VersionMacroWatcher : public clang::PPCallbacks {
public:
    VersionMacroWatcher(const Parse& parse, std::vector<VersionMacroUse>& uses) : parse_(parse), uses_(uses) {}

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                      clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
        const int version = version_named(name);
        if (version != 0 && !handled_.contains(version) && parse_.is_written_by_user(name.getLocation()))
            uses_.push_back({name.getLocation(), version, parse_.preprocessor().isParsingIfOrElifDirective()});
    }

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*directive*/) override { note(name); }

    void Defined(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                 clang::SourceRange /*range*/) override {
        note(name);
    }

    void Ifdef(clang::SourceLocation /*location*/, const clang::Token& name,
               const clang::MacroDefinition& /*definition*/) override {
        note(name);
    }

    void Ifndef(clang::SourceLocation /*location*/, const clang::Token& name,
                const clang::MacroDefinition& /*definition*/) override {
        note(name);
    }

private:
    void note(const clang::Token& name) {
        if (const int version = version_named(name); version != 0 && parse_.is_written_by_user(name.getLocation()))
            handled_.insert(version);
    }

    const Parse& parse_;
    std::vector<VersionMacroUse>& uses_;
    /// The versions whose macros the user has tested or defined.
    std::set<int> handled_;
};

} // namespace

void watch_version_macros(const Parse& parse, std::vector<VersionMacroUse>& uses) {
    parse.preprocessor().addPPCallbacks(std::make_unique<VersionMacroWatcher>(parse, uses));
}

} // namespace clport
