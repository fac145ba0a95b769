#include "backends/clang/recovery/repaired_program.hpp"

#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/recovery/repairs.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/StringSet.h>

namespace clport {

using namespace clang;

namespace {

constexpr int most_parses = 8;

/// Clang calls it when the parser has set up its pragmas and has not yet asked for a token.
class BeforeParsing : public SemaConsumer {
public:
    explicit BeforeParsing(std::function<void(Sema&)> action) : action_(std::move(action)) {}

    void InitializeSema(Sema& sema) override { action_(sema); }

private:
    std::function<void(Sema&)> action_;
};

Strings floating_types_refused(const Parse& parse) {
    Strings types;
    for (const ClangDiagnostic& error : parse.diagnostics()) {
        for (const char* type : {"double", "half"}) {
            if (error.is_error && contains(error.message, type))
                add_once(types, type);
        }
    }
    return types;
}

Defect::Kind kind_of_defect(const ClangDiagnostic& error) {
    static const std::vector<unsigned> semicolons{
        diag::err_expected_semi_after_expr, diag::err_expected_semi_after_stmt, diag::err_expected_semi_declaration};
    if (contains(undeclared_name_errors(), error.id) || contains(overload_errors(), error.id) ||
        error.id == diag::warn_builtin_unknown)
        return Defect::Kind::name;
    if (error.id == diag::err_opencl_unknown_type_specifier)
        return Defect::Kind::specifier;
    return contains(semicolons, error.id) ? Defect::Kind::semicolon : Defect::Kind::other;
}

/// One parse with the repairs so far.
class Round {
public:
    Round(ParseInput input, const Strings& floating_types, Repairs& repairs) : repairs_(repairs) {
        input.prepare = [&](CompilerInstance& compiler) {
            declare_stand_in_types(compiler, floating_types);
            compiler.setASTConsumer(std::make_unique<BeforeParsing>([&](Sema& sema) {
                repairs_.edits.play(tokens_.emplace(sema.getPreprocessor()), sema.getPreprocessor());
                declare_stand_in_functions(sema, repairs_.declared_functions, floating_types);
                preprocessor_errors_ = sema.getDiagnostics().getClient()->getNumErrors();
            }));
        };
        parse_ = std::make_unique<Parse>(std::move(input));
        for (const Decl* declaration : parse_->ast().getTranslationUnitDecl()->decls())
            note_declaration(*declaration);
        note_errors();
        for (DefectiveBody& body : bodies_)
            note_silent_defects(body);
    }

    /// Whether it changed anything. Types come first, since most other errors may follow from them.
    bool repair() {
        if (replace_types(unknown_types_) || replace_types(invalid_types_))
            return true;
        bool has_changed = false;
        for (const DefectiveBody& body : bodies_)
            has_changed |= !body.defects.empty() && repairs_.repair(*tokens_, body);
        return has_changed;
    }

    std::map<const FunctionDecl*, std::vector<SourceLocation>> whole_functions() const {
        std::map<const FunctionDecl*, std::vector<SourceLocation>> functions;
        for (const DefectiveBody& body : bodies_) {
            if (!body.defects.empty())
                continue;
            std::vector<SourceLocation>& left_out = functions[&body.function];
            for (auto at = repairs_.left_out.lower_bound(body.tokens.begin);
                 at != repairs_.left_out.end() && body.tokens.holds(*at); ++at)
                left_out.push_back((*tokens_)[*at].getLocation());
        }
        return functions;
    }

    std::unique_ptr<Parse> take_parse() { return std::move(parse_); }

private:
    /// For each name, the token from which on it is replaced.
    using Types = std::map<std::string_view, std::size_t>;

    bool replace_types(const Types& types) {
        bool has_changed = false;
        for (const auto& [name, from] : types)
            has_changed |= repairs_.replace_type(*tokens_, from, name);
        return has_changed;
    }

    void note_declaration(const Decl& declaration) {
        if (const auto* record = dyn_cast<RecordDecl>(&declaration)) {
            for (const Decl* member : record->decls())
                note_declaration(*member);
        }
        const auto* named = dyn_cast<NamedDecl>(&declaration);
        if (named != nullptr && named->isInvalidDecl() && !name_of(*named).empty()) {
            if (isa<TypedefNameDecl>(named))
                invalid_types_.emplace(name_of(*named), tokens_->index_of(named->getLocation()) + 1);
            else if (isa<ValueDecl>(named))
                (isa<FieldDecl>(named) ? invalid_members_ : invalid_names_).insert(name_of(*named));
        }
        const auto* function = dyn_cast<FunctionDecl>(&declaration);
        if (function == nullptr || !function->doesThisDeclarationHaveABody() || function->getBody() == nullptr)
            return;
        const std::size_t open = tokens_->index_of(function->getBody()->getBeginLoc());
        if (const std::size_t close = tokens_->closing(open);
            (*tokens_)[open].is(tok::l_brace) && (*tokens_)[close].is(tok::r_brace) &&
            (*tokens_)[close].getLocation() == function->getBody()->getEndLoc())
            bodies_.push_back({*parse_, *function, {open + 1, close}, {}});
    }

    void note_errors() {
        unsigned errors = 0;
        for (const ClangDiagnostic& error : parse_->diagnostics()) {
            if (!error.is_error || ++errors <= preprocessor_errors_)
                continue;
            const std::size_t token = tokens_->index_of(error.location);
            const std::string name = undeclared_name(error);
            if (!name.empty() && tokens_->name(token) == name &&
                (error.id == diag::err_unknown_typename || stands_for_type(*tokens_, token)))
                unknown_types_.emplace(tokens_->name(token), token);
            const auto body =
                llvm::partition_point(bodies_, [&](const DefectiveBody& each) { return each.tokens.end < token; });
            if (body != bodies_.end() && body->tokens.begin <= token)
                body->defects.push_back({token, kind_of_defect(error)});
        }
    }

    void note_silent_defects(DefectiveBody& body) {
        llvm::StringSet<> invalid_parameters;
        for (const ParmVarDecl* parameter : body.function.parameters()) {
            if (parameter->isInvalidDecl())
                invalid_parameters.insert(name_of(*parameter));
        }
        for (std::size_t at = body.tokens.begin; at < body.tokens.end; ++at) {
            const std::string_view name = tokens_->name(at);
            if (name.empty() || repairs_.edits.is_replaced(at))
                continue;
            const bool is_member = (*tokens_)[at - 1].isOneOf(tok::period, tok::arrow);
            if (is_member ? invalid_members_.contains(name)
                          : invalid_names_.contains(name) || invalid_parameters.contains(name))
                body.defects.push_back({at, is_member ? Defect::Kind::other : Defect::Kind::name});
        }
        for (const Decl* declaration : body.function.decls()) {
            if (const std::size_t at = tokens_->index_of(declaration->getLocation());
                declaration->isInvalidDecl() && body.tokens.holds(at))
                body.defects.push_back({at});
        }
        for_each_node(*body.function.getBody(), [&](const Stmt& node) {
            if (body.defects.empty() && isa<RecoveryExpr>(node))
                body.defects.push_back({tokens_->index_of(node.getBeginLoc())});
        });
    }

    Repairs& repairs_;
    std::unique_ptr<Parse> parse_;
    std::optional<Tokens> tokens_;
    /// They come first, and leave no hole in the tree.
    unsigned preprocessor_errors_ = 0;
    /// In the order of the source.
    std::vector<DefectiveBody> bodies_;
    Types unknown_types_;
    Types invalid_types_;
    llvm::StringSet<> invalid_names_;
    llvm::StringSet<> invalid_members_;
};

} // namespace

RepairedProgram repair_program(const Parse& faulty) {
    const Strings floating_types = floating_types_refused(faulty);
    Repairs repairs;
    for (int count = 1;; ++count) {
        Round round(faulty.input(), floating_types, repairs);
        if (count == most_parses || !round.repair()) {
            auto functions = round.whole_functions();
            return {round.take_parse(), std::move(functions)};
        }
    }
}

} // namespace clport
