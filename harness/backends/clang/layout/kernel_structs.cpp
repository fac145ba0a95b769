#include "backends/clang/ast.hpp"
#include "backends/clang/call_graph.hpp"
#include "backends/clang/layout/describe.hpp"
#include "backends/clang/layout/layouts.hpp"
#include "backends/clang/layout/soundness.hpp"
#include "backends/clang/parsing/dialect.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace clport {
namespace {

using namespace clang;

/// What is left of a type without its pointers and array bounds, with its address space.
QualType innermost(QualType type, const ASTContext& ast) {
    while (type->isPointerType() || type->isArrayType())
        type = type->isPointerType() ? type->getPointeeType() : ast.getAsArrayType(type)->getElementType();
    return type;
}

bool is_in_buffer(QualType type) {
    return type.getAddressSpace() == LangAS::opencl_global || type.getAddressSpace() == LangAS::opencl_constant;
}

/// The expression that an address is computed from, through casts, offsets and members.
const Expr& origin_of(const Expr& address) {
    const Expr* bare = address.IgnoreParenCasts();
    if (const auto* unary = dyn_cast<UnaryOperator>(bare); unary != nullptr && unary->getOpcode() == UO_AddrOf)
        return origin_of(*unary->getSubExpr());
    if (const auto* sum = dyn_cast<BinaryOperator>(bare); sum != nullptr && sum->isAdditiveOp())
        return origin_of(sum->getRHS()->getType()->isPointerType() ? *sum->getRHS() : *sum->getLHS());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare))
        return origin_of(*element->getBase());
    if (const auto* member = dyn_cast<MemberExpr>(bare))
        return origin_of(*member->getBase());
    return *bare;
}

class SharedTypes {
public:
    struct Use {
        QualType type;
        bool is_only_local = true;
    };

    explicit SharedTypes(const ASTContext& ast) : ast_(ast) {
        for (const FunctionDecl* kernel : kernels_of(ast)) {
            reached_.insert(kernel);
            for (const ParmVarDecl* parameter : kernel->parameters())
                add(innermost(parameter->getType(), ast));
        }
        // The list grows as calls are met.
        for (std::size_t i = 0; i < reached_.size(); ++i) { // NOLINT(modernize-loop-convert)
            if (const Stmt* body = reached_[i]->getBody())
                for_each_node(*body, [this](const Stmt& node) { visit(node); });
        }
    }

    const auto& uses() const { return uses_; }
    const std::set<const FieldDecl*>& read_fields() const { return read_; }

private:
    void add(QualType type) {
        const RecordDecl* record = type->getAsRecordDecl();
        if (record == nullptr || is_builtin(*record) || (!record->isCompleteDefinition() && !record->isInvalidDecl()))
            return;
        Use& use = uses_.insert({record, Use{type.getLocalUnqualifiedType()}}).first->second;
        use.is_only_local &= type.getAddressSpace() == LangAS::opencl_local;
    }

    void visit(const Stmt& node) {
        if (const auto* call = dyn_cast<CallExpr>(&node)) {
            visit_call(*call);
        } else if (const auto* declarations = dyn_cast<DeclStmt>(&node)) {
            for (const Decl* declaration : declarations->decls()) {
                if (const auto* variable = dyn_cast<VarDecl>(declaration); variable != nullptr && variable->hasInit())
                    note_value(variable, *variable->getInit());
            }
        } else if (const auto* conversion = dyn_cast<CastExpr>(&node)) {
            visit_cast(*conversion);
        } else if (const auto* assignment = dyn_cast<BinaryOperator>(&node)) {
            if (assignment->getOpcode() == BO_Assign) {
                note_written(*assignment->getLHS());
                note_value(named_by(*assignment->getLHS()), *assignment->getRHS());
            }
        } else if (const auto* member = dyn_cast<MemberExpr>(&node); member != nullptr && !written_.contains(member)) {
            read_.insert(dyn_cast<FieldDecl>(member->getMemberDecl()));
        }
    }

    void visit_call(const CallExpr& call) {
        const FunctionDecl* callee = definition_called(call);
        if (callee == nullptr)
            return;
        reached_.insert(callee);
        for (unsigned i = 0; i < std::min(call.getNumArgs(), callee->getNumParams()); ++i)
            note_value(callee->getParamDecl(i), *call.getArg(i));
    }

    /// A generic pointer's type does not say where it points, so only what it was given can.
    bool points_into_buffer(const Expr& address) const {
        return is_in_buffer(innermost(address.IgnoreParenCasts()->getType(), ast_)) ||
               buffer_pointers_.contains(named_by(origin_of(address)));
    }

    void note_value(const ValueDecl* variable, const Expr& value) {
        if (variable != nullptr && variable->getType()->isPointerType() && points_into_buffer(value))
            buffer_pointers_.insert(variable);
    }

    void note_written(const Expr& target) {
        const Expr* bare = target.IgnoreParenImpCasts();
        if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare))
            note_written(*element->getBase());
        written_.insert(bare);
    }

    void visit_cast(const CastExpr& conversion) {
        if (!conversion.getType()->isPointerType() || conversion.getCastKind() == CK_LValueToRValue ||
            conversion.getCastKind() == CK_ArrayToPointerDecay)
            return;
        const QualType target = innermost(conversion.getType(), ast_);
        const QualType source = innermost(conversion.getSubExpr()->IgnoreParenCasts()->getType(), ast_);
        if (!target->isRecordType() || target->getAsRecordDecl() == source->getAsRecordDecl() ||
            !(is_in_buffer(target) || points_into_buffer(conversion)))
            return;
        // Neither a null pointer nor the program's own table is a buffer.
        const Expr& origin = origin_of(conversion);
        const auto* variable = dyn_cast_or_null<VarDecl>(named_by(origin));
        const bool is_table =
            variable != nullptr && variable->hasGlobalStorage() && !variable->getType()->isPointerType();
        if (!is_table && !isa<IntegerLiteral>(origin) && !isa_and_nonnull<EnumConstantDecl>(named_by(origin)))
            add(target);
    }

    const ASTContext& ast_;
    llvm::SetVector<const FunctionDecl*> reached_;
    llvm::MapVector<const RecordDecl*, Use> uses_;
    std::set<const ValueDecl*> buffer_pointers_;
    std::set<const Expr*> written_;
    std::set<const FieldDecl*> read_;
};

std::string spelling_of(QualType type) {
    for (const TypedefNameDecl* alias : typedefs_of(type)) {
        if (std::string spelling = outside_spelling(*alias);
            !spelling.empty() && !alias->getUnderlyingType().hasAddressSpace())
            return spelling;
    }
    return outside_spelling(*type->getAsRecordDecl());
}

void add_shadowed_names(const Layout& layout, Preprocessor& preprocessor, Strings& names) {
    if (!layout.name.empty() && preprocessor.isMacroDefined(layout.name))
        add_once(names, layout.name);
    for (const Layout& member : layout.members)
        add_shadowed_names(member, preprocessor, names);
}

} // namespace

KernelStructs kernel_structs(const Compilation& compilation) {
    const std::unique_ptr<Parse> parse = parse_program(compilation);
    const SharedTypes shared(parse->ast());
    KernelStructs answer;
    for (const auto& [record, use] : shared.uses()) {
        FoundStruct found = describe_struct(*parse, use.type, shared.read_fields());
        found.spelling = spelling_of(use.type);
        found.layout.is_opaque = use.is_only_local;
        add_shadowed_names(found.layout, parse->preprocessor(), answer.shadowed_names);
        answer.structs.push_back(std::move(found));
    }
    if (const ClangDiagnostic* error = parse->first_error())
        answer.error = describe_error(*parse, *error);
    answer.dependencies = parse->dependencies();
    return answer;
}

} // namespace clport
