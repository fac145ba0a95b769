#include "backends/clang/reuse/checked_bodies.hpp"

#include "backends/clang/call_graph.hpp"
#include "backends/clang/parsing/dialect.hpp"
#include "backends/clang/reuse/shared_answers.hpp"
#include "support/hash.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/SetVector.h>

namespace clport {
namespace {

using namespace clang;

class BodySkipper : public ASTConsumer {
public:
    explicit BodySkipper(std::function<bool(const FunctionDecl&)> skips) : skips_(std::move(skips)) {}

    bool shouldSkipFunctionBody(Decl* declaration) override { return skips_(*declaration->getAsFunction()); }

private:
    std::function<bool(const FunctionDecl&)> skips_;
};

std::map<unsigned, std::string> find_starts(const Compilation& compilation) {
    const std::string& text = compilation.source.text;
    std::map<unsigned, std::string> starts;
    std::string read = dialect_key(compilation) + join(compilation.options.include, "\n") + "\n" +
                       join(compilation.options.macros, "\n");
    std::optional<unsigned> open_include;
    const auto end_line = [&] {
        if (open_include)
            starts[*open_include] = read = hash_of(read);
        open_include.reset();
    };
    for_each_token(text, [&](const Token& token, std::string_view word) {
        if (token.isAtStartOfLine())
            end_line();
        if (word == "include" && read.ends_with("\n#"))
            open_include = static_cast<unsigned>(word.data() - text.data());
        read += token.isAtStartOfLine() ? "\n" : token.hasLeadingSpace() ? " " : "";
        read += word;
    });
    end_line();
    return starts;
}

std::vector<const FunctionDecl*> functions_of(const Parse& parse) {
    std::vector<const FunctionDecl*> functions;
    for (const Decl* declaration : parse.ast().getTranslationUnitDecl()->decls()) {
        if (const auto* function = dyn_cast<FunctionDecl>(declaration);
            function != nullptr && function->isThisDeclarationADefinition())
            functions.push_back(function);
    }
    return functions;
}

std::vector<const CallExpr*> calls_of(Lint& lint, const FunctionDecl& function) {
    const CallGraph::Uses& uses = lint.shared<CallGraph>().uses_of(function);
    std::vector<const CallExpr*> calls = uses.calls;
    append(calls, uses.bodiless_calls);
    return calls;
}

/// Whether a finding, a note or one of Clang's warnings is in the function.
bool is_spoken_of(const Parse& parse, const LintAnswer& answer, const FunctionDecl& function) {
    const CharSourceRange range = parse.sources().getExpansionRange(function.getSourceRange());
    for (const ClangDiagnostic& warning : parse.diagnostics()) {
        if (warning.location.isValid() &&
            parse.sources().isPointWithin(parse.sources().getExpansionLoc(warning.location), range.getBegin(),
                                          range.getEnd()))
            return true;
    }
    if (answer.findings.empty())
        return false;
    const Place first = parse.place(range.getBegin());
    const Place last = parse.place(range.getEnd());
    const auto is_within = [&](const Place& place) {
        return place.line >= first.line && place.line <= last.line && place.file == first.file;
    };
    return first.file != last.file || llvm::any_of(answer.findings, [&](const Finding& finding) {
               return is_within(finding.place) ||
                      llvm::any_of(finding.notes, [&](const Note& note) { return is_within(note.place); });
           });
}

} // namespace

const CheckedBodies::Starts::value_type* CheckedBodies::start_of(const FunctionDecl& function) const {
    const SourceManager& sources = function.getASTContext().getSourceManager();
    auto [file, offset] = sources.getDecomposedExpansionLoc(function.getLocation());
    if (file == sources.getMainFileID())
        return nullptr;
    while (file.isValid() && file != sources.getMainFileID())
        std::tie(file, offset) = sources.getDecomposedExpansionLoc(sources.getIncludeLoc(file));
    const auto after = starts_.upper_bound(offset);
    if (file.isInvalid() || after == starts_.begin())
        return nullptr;
    // An #include that is spelled so oddly that it was not seen must not pass for the one before it.
    const auto start = std::prev(after);
    return sources.getLineNumber(file, start->first) == sources.getLineNumber(file, offset) ? &*start : nullptr;
}

const BodyExtent* CheckedBodies::clean_body(const FunctionDecl& function) const {
    const Starts::value_type* start = start_of(function);
    const auto found = start != nullptr ? clean_.find(start->second) : clean_.end();
    if (found == clean_.end())
        return nullptr;
    const auto body = found->second.find(name_of(function));
    return body != found->second.end() ? &body->second : nullptr;
}

void CheckedBodies::want(llvm::StringRef name, llvm::StringSet<>& wanted) const {
    const auto found = callees_.find(name);
    if (!wanted.insert(name).second || found == callees_.end())
        return;
    for (const auto& callee : found->second)
        want(callee.getKey(), wanted);
}

void CheckedBodies::want_missing(const Parse& parse, llvm::StringSet<>& wanted) const {
    const std::vector<const FunctionDecl*> functions = functions_of(parse);
    if (llvm::none_of(functions,
                      [](const FunctionDecl* each) { return each->hasSkippedBody() && each->isReferenced(); }))
        return;
    llvm::SetVector<const FunctionDecl*> live;
    for (const FunctionDecl* function : functions) {
        if (is_kernel(*function) || start_of(*function) == nullptr)
            live.insert(function);
    }
    for (std::size_t next = 0; next < live.size(); ++next) {
        // What a clean function calls is known, and wanted with it.
        if (is_known_clean(*live[next])) {
            want(name_of(*live[next]), wanted);
        } else if (live[next]->getBody() != nullptr) {
            for_each_node(*live[next]->getBody(), [&](const Stmt& node) {
                const auto* reference = dyn_cast<DeclRefExpr>(&node);
                const auto* callee = reference != nullptr ? dyn_cast<FunctionDecl>(reference->getDecl()) : nullptr;
                if (callee != nullptr && callee->getDefinition() != nullptr)
                    live.insert(callee->getDefinition());
            });
        }
    }
}

std::unique_ptr<Parse> CheckedBodies::parse(const Compilation& compilation, const NameIndex& source_names,
                                            const std::function<void(CompilerInstance&)>& prepare) {
    starts_ = find_starts(compilation);
    llvm::StringSet<> wanted;
    for (const auto& name : source_names)
        want(name.getKey(), wanted);
    for (;;) {
        std::unique_ptr<Parse> parse = parse_program(compilation, [&](CompilerInstance& compiler) {
            prepare(compiler);
            compiler.getFrontendOpts().SkipFunctionBodies = 1;
            compiler.setASTConsumer(std::make_unique<BodySkipper>([&](const FunctionDecl& function) {
                const BodyExtent* body = wanted.contains(name_of(function)) ? nullptr : clean_body(function);
                if (body != nullptr)
                    leap_over(*body, compiler.getPreprocessor());
                return body != nullptr;
            }));
        });
        const unsigned count = wanted.size();
        want_missing(*parse, wanted);
        if (wanted.size() == count)
            return parse;
    }
}

void CheckedBodies::learn_calls(Lint& lint, const FunctionDecl& function) {
    const Parse& parse = lint.parse();
    const bool is_in_header = start_of(function) != nullptr;
    for (const CallExpr* call : calls_of(lint, function)) {
        const std::string_view callee = name_of(*call->getDirectCallee());
        const SourceLocation written = parse.sources().getExpansionLoc(call->getExprLoc());
        if (is_in_header)
            callees_[name_of(function)].insert(callee);
        else if (!parse.sources().isWrittenInMainFile(written))
            callees_["include"].insert(callee);
        else if (call->getExprLoc().isMacroID())
            callees_[parse.spelling(written)].insert(callee);
    }
}

void CheckedBodies::learn(Lint& lint, const Reliance& reliance, const LintAnswer& answer) {
    const Parse& parse = lint.parse();
    if (starts_.empty() || parse.first_error() != nullptr || !answer.unsafe_to_fix.empty())
        return;
    std::vector<const FunctionDecl*> open;
    for (const FunctionDecl* function : functions_of(parse)) {
        if (is_known_clean(*function))
            continue;
        learn_calls(lint, *function);
        // One with no parameters may stand for a constant, which rules read from its body.
        if (start_of(*function) != nullptr && !is_kernel(*function) && !function->param_empty() &&
            !function->hasAttr<OverloadableAttr>() && !reliance.functions.contains(function) &&
            !is_spoken_of(parse, answer, *function))
            open.push_back(function);
    }
    // Callees come first: a call can be what makes a finding in one, and a later header can give one another body.
    const auto settle = [&](const FunctionDecl* function) {
        const Starts::value_type& start = *start_of(*function);
        const bool is_clean = llvm::all_of(calls_of(lint, *function), [&](const CallExpr* call) {
            const FunctionDecl* callee = call->getDirectCallee()->getDefinition();
            return callee != nullptr && is_known_clean(*callee) && start_of(*callee)->first <= start.first;
        });
        if (std::optional<BodyExtent> body = is_clean ? extent_of_body(parse, *function) : std::nullopt)
            clean_[start.second][name_of(*function)] = std::move(*body);
        return is_clean;
    };
    while (std::erase_if(open, settle) > 0) {
    }
}

} // namespace clport
