#include "backends/clang/features/doubles.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

#include <set>

namespace clport::double_literal_rule {
namespace {

using namespace clang;

struct Literals {
    std::set<SourceLocation> meet_double;
    std::set<SourceLocation> among_floats;
    std::set<SourceLocation> beyond_float;
    /// Those in an expression with no error, which so are no argument of a macro that is missing.
    std::set<SourceLocation> understood;
    /// The digits of the literals that ## has given a suffix.
    std::set<std::string> pasted;
    std::vector<SourceLocation> refused;
};

bool has_error(const Stmt* node) {
    return isa<Expr>(node) && cast<Expr>(node)->containsErrors();
}

void sort_literal(Lint& lint, const FloatingLiteral& literal) {
    Literals& literals = lint.shared<Literals>();
    const SourceLocation location = literal.getLocation();
    if (!is_double(literal.getType())) {
        const SourceManager& sources = lint.parse().sources();
        if (location.isMacroID() && sources.isWrittenInScratchSpace(sources.getSpellingLoc(location))) {
            const std::string text = lint.parse().spelling(location);
            literals.pasted.insert(text.substr(0, text.size() - 1));
        }
        return;
    }
    if (llvm::none_of(lint.ancestors(), has_error))
        literals.understood.insert(location);
    if (is_beyond_float(literal.getValue()))
        literals.beyond_float.insert(location);
    if (!meets_declared_double(lint, literal)) {
        literals.among_floats.insert(location);
        return;
    }
    literals.meet_double.insert(location);
    lint.answer().unsafe_to_fix.push_back(lint.parse().place(location));
}

bool keep(Lint& lint, const ClangDiagnostic& warning) {
    if (!lint.has("cl_khr_fp64"))
        lint.shared<Literals>().refused.push_back(warning.location);
    return true;
}

void report(Lint& lint, const Literals& literals, SourceLocation location) {
    const Parse& parse = lint.parse();
    const std::string text = parse.spelling(location);
    Finding& finding = lint.report(location, fmt::format("{} is a double, which needs cl_khr_fp64", text),
                                   literals.understood.contains(location) ? Basis::own_words : Basis::whole_program);
    const SourceManager& sources = parse.sources();
    if (literals.beyond_float.contains(location)) {
        finding.hint = "a float cannot hold it: write FLT_MAX, FLT_MIN or another float";
    } else if (sources.isWrittenInCommandLineFile(sources.getSpellingLoc(location))) {
        finding.hint = fmt::format("it comes from a -D: write {}f there", text);
    } else if (literals.meet_double.contains(location)) {
        finding.hint = "it is used as a double on some targets: give it a suffix by a macro where the type is float";
    } else {
        finding.hint = fmt::format("write {}f", text);
        if (parse.is_written_as(location, text) && !(location.isMacroID() && literals.pasted.contains(text)))
            finding.fix = {{finding.place, finding.length, text + "f"}};
    }
}

/// A macro's value that gets its suffix by ## must not have two, whichever program offers the fix.
void protect_pasted_values(Lint& lint) {
    const std::set<std::string>& pasted = lint.shared<Literals>().pasted;
    if (pasted.empty())
        return;
    const Preprocessor& preprocessor = lint.parse().preprocessor();
    for (const auto& entry : preprocessor.macros()) {
        const MacroInfo* macro = preprocessor.getMacroInfo(entry.first);
        for (const Token& token : macro != nullptr ? macro->tokens() : ArrayRef<Token>()) {
            if (token.is(tok::numeric_constant) && pasted.contains(preprocessor.getSpelling(token)))
                lint.answer().unsafe_to_fix.push_back(lint.parse().place(token.getLocation()));
        }
    }
}

void check(Lint& lint) {
    const Literals& literals = lint.shared<Literals>();
    MissingDoubles& doubles = lint.shared<MissingDoubles>();
    const bool is_throughout = doubles.are_throughout(lint);
    for (const SourceLocation location : literals.refused) {
        // With a declared double the fault is the type, which has its own finding.
        if (doubles.uses.empty() || (!is_throughout && literals.among_floats.contains(location))) {
            report(lint, literals, location);
            continue;
        }
        doubles.literals.push_back(location);
        if (!literals.among_floats.contains(location))
            lint.answer().unsafe_to_fix.push_back(lint.parse().place(location));
    }
}

const Rule rule("double-literal", {on(sort_literal), on_diagnostics({diag::warn_double_const_requires_fp64}, keep),
                                   at_end(protect_pasted_values), at_end(check)});

} // namespace
} // namespace clport::double_literal_rule
