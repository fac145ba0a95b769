#include "backends/clang/rule.hpp"
#include "backends/clang/written_text.hpp"

#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

namespace clport::version_macro_rule {
namespace {

using namespace clang;

/// A driver knows the macros of its device's version, in whatever language it compiles.
int device_version(const Lint& lint) {
    const Preprocessor& preprocessor = lint.parse().preprocessor();
    const MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("__OPENCL_VERSION__"));
    int version = 0;
    if (macro != nullptr && macro->getNumTokens() == 1)
        llvm::to_integer(preprocessor.getSpelling(macro->getReplacementToken(0)), version);
    return version;
}

/// The version in use equals neither a later one nor 0.
bool is_tested_for_equality(Lint& lint, SourceLocation location) {
    return llvm::any_of(std::array{-1, 1}, [&](int distance) {
        const std::string_view neighbour = lint.shared<WrittenText>().word_near(location, distance).text;
        return neighbour == "==" || neighbour == "!=";
    });
}

void check(Lint& lint) {
    for (const VersionMacroUse& use : lint.parse().version_macro_uses()) {
        const std::string name = lint.parse().spelling(use.location);
        const auto defines_it = [&](const std::string& macro) { return macro.starts_with("-D" + name); };
        if (use.version <= 120 && lint.has_version(120))
            continue;
        if (llvm::any_of(lint.compilation().options.macros, defines_it) || use.version <= device_version(lint) ||
            (use.is_in_condition && is_tested_for_equality(lint, use.location)))
            continue;
        lint.report(use.location, fmt::format("a driver older than OpenCL {}.{} need not define {}, and then {}",
                                              use.version / 100, use.version / 10 % 10, name,
                                              use.is_in_condition ? "takes it for 0 in this condition" : "refuses it"))
            .hint = fmt::format("write {}", use.version);
    }
}

const Rule rule("version-macro", {at_end(check)});

} // namespace
} // namespace clport::version_macro_rule
