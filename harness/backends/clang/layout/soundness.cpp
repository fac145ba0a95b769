#include "backends/clang/layout/soundness.hpp"

#include "backends/clang/ast.hpp"
#include "platform/files/files.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/format.h>

#include <deque>
#include <set>

namespace clport {
namespace {

using namespace clang;

/// In `struct S {...} PACKED;` a macro that is not defined declares a variable, and Clang has no complaint.
std::string undefined_attribute_macro(const Decl& declaration) {
    const auto* variable = dyn_cast_or_null<VarDecl>(declaration.getNextDeclInContext());
    if (variable == nullptr || variable->getType()->getAsTagDecl() != &declaration)
        return "";
    const std::string name(name_of(*variable));
    const bool is_attribute = contains(name, "PACK") || contains(name, "ALIGN") || name.starts_with("__");
    return is_attribute ? name : "";
}

/// Follows a type to every declaration that has a say in its layout.
class Soundness {
public:
    explicit Soundness(const Parse& parse) : parse_(parse) {}

    std::string problem_of(QualType type) {
        add_type(type);
        for (; !pending_.empty(); pending_.pop_front()) {
            const Decl& declaration = *pending_.front().first;
            depth_ = pending_.front().second;
            if (depth_ > max_struct_depth)
                return fmt::format("it is nested more than {} structs deep", max_struct_depth);
            if (const ClangDiagnostic* error = error_in(declaration))
                return describe_error(parse_, *error);
            if (const std::string macro = undefined_attribute_macro(declaration); !macro.empty())
                return fmt::format("the macro {} is not defined", macro);
            has_invalid_part_ |= declaration.isInvalidDecl();
            add_parts(declaration);
        }
        if (!has_invalid_part_)
            return "";
        return parse_.first_error() != nullptr ? describe_error(parse_, *parse_.first_error()) : "it is not valid";
    }

private:
    void add(const Decl* declaration) {
        if (declaration != nullptr && seen_.insert(declaration).second)
            pending_.emplace_back(declaration, depth_ + (isa<RecordDecl>(declaration) ? 1 : 0));
    }

    void add_type(QualType type) {
        if (type.isNull())
            return;
        if (const auto* alias = type->getAs<TypedefType>())
            add(alias->getDecl());
        if (const auto* atomic = type->getAs<AtomicType>())
            add_type(atomic->getValueType());
        else if (const ArrayType* array = parse_.ast().getAsArrayType(type))
            add_type(array->getElementType());
        else if (const TagDecl* tag = type->getAsTagDecl())
            add(tag);
    }

    void add_constants(const Stmt* expression) {
        if (expression == nullptr)
            return;
        for_each_node(*expression, [this](const Stmt& node) {
            if (const auto* reference = dyn_cast<DeclRefExpr>(&node)) {
                const ValueDecl* value = reference->getDecl();
                add(isa<EnumConstantDecl>(value) ? cast<Decl>(value->getDeclContext()) : value);
            } else if (const auto* measure = dyn_cast<UnaryExprOrTypeTraitExpr>(&node)) {
                add_type(measure->getTypeOfArgument());
            }
        });
    }

    void add_written_type(const TypeSourceInfo* written) {
        if (written == nullptr)
            return;
        add_type(written->getType());
        for (TypeLoc part = written->getTypeLoc(); part; part = part.getNextTypeLoc()) {
            if (const auto array = part.getAs<ArrayTypeLoc>())
                add_constants(array.getSizeExpr());
            const auto instance = part.getAs<TemplateSpecializationTypeLoc>();
            for (unsigned i = 0; instance && i < instance.getNumArgs(); ++i) {
                const TemplateArgumentLoc argument = instance.getArgLoc(i);
                if (argument.getArgument().getKind() == TemplateArgument::Expression)
                    add_constants(argument.getSourceExpression());
                else if (argument.getArgument().getKind() == TemplateArgument::Type)
                    add_written_type(argument.getTypeSourceInfo());
            }
        }
    }

    void add_parts(const Decl& declaration) {
        if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration))
            add_written_type(alias->getTypeSourceInfo());
        if (const auto* variable = dyn_cast<VarDecl>(&declaration))
            add_constants(variable->getInit());
        if (const auto* enumeration = dyn_cast<EnumDecl>(&declaration)) {
            add_written_type(enumeration->getIntegerTypeSourceInfo());
            for (const EnumConstantDecl* constant : enumeration->enumerators())
                add_constants(constant->getInitExpr());
        }
        if (const auto* record = dyn_cast<RecordDecl>(&declaration)) {
            for (const FieldDecl* field : record->fields()) {
                add_type(field->getType());
                add_written_type(field->getTypeSourceInfo());
            }
        }
        if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration); record != nullptr && record->hasDefinition()) {
            for (const CXXBaseSpecifier& base : record->bases())
                add_written_type(base.getTypeSourceInfo());
        }
    }

    bool holds(SourceRange range, SourceLocation location) const {
        const SourceManager& sources = parse_.sources();
        return range.isValid() &&
               sources.isPointWithin(sources.getExpansionLoc(location), sources.getExpansionLoc(range.getBegin()),
                                     sources.getExpansionRange(range.getEnd()).getEnd());
    }

    /// A declaration's range leaves out the attributes and macros between its last token and the semicolon.
    SourceRange with_trailer(SourceRange range) const {
        const SourceManager& sources = parse_.sources();
        SourceLocation end = sources.getExpansionRange(range.getEnd()).getEnd();
        while (const auto next = Lexer::findNextToken(end, sources, parse_.ast().getLangOpts())) {
            if (next->isOneOf(tok::eof, tok::equal, tok::l_brace))
                break;
            end = next->getLocation();
            if (next->is(tok::semi))
                break;
        }
        return {range.getBegin(), end};
    }

    /// Clang drops a friend, an alias or an initialiser that has an error, so only the text before it can tell.
    bool follows_roomless_start(SourceLocation location) const {
        const auto [file, offset] = parse_.sources().getDecomposedExpansionLoc(location);
        std::string_view before = std::string_view(parse_.sources().getBufferData(file)).substr(0, offset);
        before.remove_prefix(before.find_last_of(";{}/\n\r") + 1);
        const Strings start = words(before);
        return contains(before, "=") || (!start.empty() && is_among(start[0], "friend using typedef static"));
    }

    /// Whether the error is in a part of a class that takes no room, such as a method.
    bool is_beside_data(const Decl& declaration, const ClangDiagnostic& error) const {
        const auto* record = dyn_cast<CXXRecordDecl>(&declaration);
        // An unknown macro that declares members looks like a method with no return type.
        if (record == nullptr || error.id == diag::err_missing_type_specifier)
            return false;
        if (const CXXRecordDecl* pattern = record->getTemplateInstantiationPattern())
            record = pattern;
        if (holds(record->getBraceRange(), error.location) && follows_roomless_start(error.location))
            return true;
        return std::any_of(record->decls_begin(), record->decls_end(), [&](const Decl* member) {
            if (const auto* field = dyn_cast<FieldDecl>(member)) {
                return field->getInClassInitializer() != nullptr &&
                       holds(field->getInClassInitializer()->getSourceRange(), error.location);
            }
            const FunctionDecl* function = member->getAsFunction();
            const bool takes_no_room = function != nullptr
                                           ? !(function->isVirtualAsWritten() && member->isInvalidDecl())
                                           : isa<VarDecl, StaticAssertDecl>(member);
            return takes_no_room && holds(member->getSourceRange(), error.location);
        });
    }

    const ClangDiagnostic* error_in(const Decl& declaration) const {
        // The struct that a typedef defines on the way is looked at by itself.
        const TagDecl* defined = nullptr;
        if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration))
            defined = alias->getUnderlyingType()->getAsTagDecl();
        if (parse_.first_error() == nullptr || declaration.getSourceRange().isInvalid())
            return nullptr;
        const SourceRange range = with_trailer(declaration.getSourceRange());
        for (const ClangDiagnostic& error : parse_.diagnostics()) {
            if (error.is_error && error.location.isValid() && holds(range, error.location) &&
                !is_beside_data(defined != nullptr ? *defined : declaration, error))
                return &error;
        }
        return nullptr;
    }

    const Parse& parse_;
    std::set<const Decl*> seen_;
    /// Each with the number of structs that lead to it.
    std::deque<std::pair<const Decl*, int>> pending_;
    int depth_ = 0;
    bool has_invalid_part_ = false;
};

} // namespace

std::string layout_problem(const Parse& parse, QualType type) {
    return Soundness(parse).problem_of(type);
}

std::string describe_error(const Parse& parse, const ClangDiagnostic& error) {
    const Place place = parse.place(error.location);
    if (place.file.empty())
        return error.message;
    return fmt::format("{}:{}: {}", fs::path(place.file).filename().string(), place.line, error.message);
}

} // namespace clport
