#include "backends/clang/lint.hpp"

#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/outline.hpp"
#include "backends/clang/parsing/dialect.hpp"
#include "backends/clang/reuse/checked_bodies.hpp"
#include "backends/clang/reuse/shared_answers.hpp"
#include "backends/clang/reuse/words.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <fmt/format.h>

namespace clport {
namespace {

void turn_on_warnings(clang::CompilerInstance& compiler) {
    clang::DiagnosticsEngine& engine = compiler.getDiagnostics();
    for (const Rule* rule : all_rules()) {
        for (const Hook& hook : rule->hooks) {
            for (const unsigned id : hook.diagnostic_ids) {
                if (engine.isIgnored(id, {}))
                    engine.setSeverity(id, clang::diag::Severity::Warning, {});
            }
        }
    }
}

void complete(LintAnswer& answer, const Compilation& compilation, const Parse& parse) {
    for (Finding& finding : answer.findings) {
        // A fault of the options alone, such as a malformed -D, belongs to the program as a whole.
        if (finding.place.file.empty() && !compilation.source.segments.empty())
            finding.place.file = compilation.source.segments.back().file;
    }
    for (const clang::FunctionDecl* kernel : kernels_of(parse.ast()))
        answer.kernels.emplace_back(name_of(*kernel));
    answer.parses = parse.first_error() == nullptr;
    answer.dependencies = parse.dependencies();
}

/// Says which functions an error kept the rules on barriers and memory out of.
void add_coverage(LintAnswer& answer, const Lint& lint) {
    const Parse& parse = lint.parse();
    const ClangDiagnostic* error = parse.first_error();
    answer.outline = outline_of(parse, lint.source(), [&](const clang::FunctionDecl& kernel) {
        return error == nullptr || lint.is_sound(kernel) ? "" : "its body has errors";
    });
    if (error == nullptr)
        return;
    Strings unsound;
    for (const clang::Decl* declaration : parse.ast().getTranslationUnitDecl()->decls()) {
        const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
        if (function != nullptr && function->doesThisDeclarationHaveABody() && !is_builtin(*function) &&
            !lint.is_sound(*function))
            unsound.emplace_back(name_of(*function));
    }
    if (!unsound.empty())
        answer.gaps.push_back(fmt::format("errors kept the rules on barriers and memory out of {}", some_of(unsound)));
    if (llvm::any_of(parse.diagnostics(), is_syntax_error))
        answer.gaps.emplace_back("a syntax error may hide other faults");
}

} // namespace

struct Linter::Memory {
    SharedAnswers answers;
    CheckedBodies bodies;
};

Linter::Linter() : memory_(std::make_unique<Memory>()) {}
Linter::~Linter() = default;

LintAnswer Linter::lint(const Compilation& compilation) {
    SharedAnswers& answers = memory_->answers;
    CheckedBodies& bodies = memory_->bodies;
    if (language_version(compilation) == 0)
        return {.unchecked = "-cl-std names a language that is not a version of OpenCL C"};
    if (const LintAnswer* known = answers.find(compilation))
        return *known;
    const std::shared_ptr<const NameIndex> names = index_names(compilation.source.text);
    const std::unique_ptr<Parse> parse = bodies.parse(compilation, *names, turn_on_warnings);
    Lint run(compilation, *parse);
    LintAnswer answer = run.run([&](const clang::FunctionDecl& function) { return bodies.is_known_clean(function); });
    bodies.learn(run, run.reliance(), answer);
    complete(answer, compilation, *parse);
    add_coverage(answer, run);
    answers.keep(compilation, MentionedNames(compilation, *parse, names), run.reliance(), answer);
    return answer;
}

} // namespace clport
