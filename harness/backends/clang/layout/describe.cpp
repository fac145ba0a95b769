#include "backends/clang/layout/describe.hpp"

#include "backends/clang/ast.hpp"
#include "backends/clang/layout/soundness.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/TargetInfo.h>
#include <fmt/format.h>

namespace clport {
namespace {

using namespace clang;

constexpr std::size_t max_parts = 50'000;
constexpr std::uint64_t max_size = 0xFFFF'FFFF;

class NoLayout : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

Strings names_of(QualType type) {
    Strings names;
    for (const TypedefNameDecl* alias : typedefs_of(type))
        add_once(names, alias->getNameAsString());
    const RecordDecl* record = type->getAsRecordDecl();
    if (record == nullptr)
        return names;
    if (const TypedefNameDecl* alias = record->getTypedefNameForAnonDecl())
        add_once(names, alias->getNameAsString());
    // A kernel may take `struct node`, where the host only ever says `Node`.
    for (const Decl* next = record->getNextDeclInContext(); next != nullptr && isa<TypedefNameDecl>(next);
         next = next->getNextDeclInContext()) {
        if (cast<TypedefNameDecl>(next)->getUnderlyingType()->getAsRecordDecl() == record)
            add_once(names, cast<TypedefNameDecl>(next)->getNameAsString());
    }
    if (!name_of(*record).empty())
        add_once(names, record->getNameAsString());
    return names;
}

TypeKind scalar_kind(QualType type) {
    if (type->isBooleanType())
        return TypeKind::boolean;
    if (type->isRealFloatingType())
        return TypeKind::floating;
    if (type->isOpenCLSpecificType())
        return TypeKind::handle;
    if (!type->isIntegralOrEnumerationType())
        return TypeKind::pointer;
    return is_size_type(type) ? TypeKind::address_sized : TypeKind::integer;
}

class Describer {
public:
    Describer(const Parse& parse, const std::set<const FieldDecl*>& read)
        : parse_(parse), ast_(parse.ast()), read_(read), policy_(ast_.getPrintingPolicy()) {
        policy_.AnonymousTagLocations = false;
        policy_.Bool = true;
    }

    Layout describe(QualType type, const Place& place, int depth = 0) {
        if (++parts_ > max_parts)
            throw NoLayout(fmt::format("it has more than {} members in all", max_parts));
        if (depth > 4 * max_struct_depth)
            throw NoLayout(fmt::format("it is nested more than {} structs and arrays deep", 4 * max_struct_depth));
        if (type->containsErrors() || (type->isIncompleteType() && !type->isIncompleteArrayType()))
            throw NoLayout("it has a member of an unknown type");
        Layout layout{.type = type.getUnqualifiedType().getAsString(policy_), .place = place};
        layout.size = ast_.getTypeSizeInChars(type).getQuantity();
        layout.alignment = ast_.getTypeAlignInChars(type).getQuantity();
        if (layout.size > max_size)
            throw NoLayout("it takes 4 GiB or more");
        add_content(layout, type->isAtomicType() ? type.getAtomicUnqualifiedType() : type, depth + 1);
        return layout;
    }

private:
    void add_content(Layout& layout, QualType type, int depth) {
        const auto make_sequence = [&](TypeKind kind, QualType element, std::uint64_t count) {
            layout.kind = kind;
            layout.count = count;
            layout.members.push_back(describe(element, layout.place, depth));
        };
        if (const ArrayType* array = ast_.getAsArrayType(type)) {
            const auto* sized = dyn_cast<ConstantArrayType>(array);
            make_sequence(TypeKind::array, array->getElementType(), sized ? sized->getSize().getZExtValue() : 0);
        } else if (const auto* vector = type->getAs<VectorType>()) {
            make_sequence(TypeKind::vector, vector->getElementType(), vector->getNumElements());
        } else if (const auto* complex = type->getAs<ComplexType>()) {
            make_sequence(TypeKind::vector, complex->getElementType(), 2);
        } else if (const RecordDecl* record = type->getAsRecordDecl()) {
            layout.kind = record->isUnion() ? TypeKind::union_type : TypeKind::structure;
            layout.type_names = names_of(type);
            add_record(layout, *record, depth);
        } else {
            layout.kind = scalar_kind(type);
            layout.is_unsigned = !type->isRealFloatingType() && !type->isSignedIntegerOrEnumerationType();
        }
    }

    void add_record(Layout& layout, const RecordDecl& record, int depth) {
        // Both cl_float4 and std::array only wrap an array, their first member.
        const TypedefNameDecl* alias = record.getTypedefNameForAnonDecl();
        const bool is_vector = record.isUnion() && alias != nullptr && name_of(*alias).starts_with("cl_");
        const bool is_array = record.isInStdNamespace() && name_of(record) == "array";
        if ((is_vector || is_array) && !record.field_empty() && record.field_begin()->getType()->isArrayType()) {
            add_content(layout, record.field_begin()->getType(), depth);
            layout.kind = is_vector ? TypeKind::vector : TypeKind::array;
            layout.is_wrapped = true;
            return;
        }
        const ASTRecordLayout& placed = ast_.getASTRecordLayout(&record);
        if (const auto* derived = dyn_cast<CXXRecordDecl>(&record))
            add_bases(layout, *derived, placed, depth);
        for (const FieldDecl* field : record.fields()) {
            if (field->isBitField() && name_of(*field).empty())
                continue;
            const Place place = parse_.place(field->getLocation());
            Layout member = describe(field->getType(), place.file.empty() ? layout.place : place, depth);
            const std::uint64_t bit = placed.getFieldOffset(field->getFieldIndex());
            member.name = name_of(*field);
            member.offset = bit / 8;
            member.is_read = read_.contains(field);
            member.is_private = field->getAccess() == AS_private || field->getAccess() == AS_protected;
            if (field->isBitField()) {
                member.kind = TypeKind::bit_field;
                member.size = (bit % 8 + field->getBitWidthValue(ast_) + 7) / 8;
            }
            layout.members.push_back(std::move(member));
        }
    }

    void add_bases(Layout& layout, const CXXRecordDecl& record, const ASTRecordLayout& placed, int depth) {
        if (record.getNumVBases() != 0)
            throw NoLayout("it has a virtual base class");
        if (placed.hasOwnVFPtr()) {
            layout.members.push_back(describe(ast_.VoidPtrTy, layout.place, depth));
            layout.members.back().name = "(vtable)";
            layout.members.back().is_private = true;
        }
        for (const CXXBaseSpecifier& base : record.bases()) {
            const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
            if (parent->isEmpty())
                continue;
            layout.members.push_back(describe(base.getType(), layout.place, depth));
            layout.members.back().offset = placed.getBaseClassOffset(parent).getQuantity();
            for (Layout& member : layout.members.back().members)
                member.is_private |= base.getAccessSpecifier() != AS_public;
        }
    }

    const Parse& parse_;
    const ASTContext& ast_;
    const std::set<const FieldDecl*>& read_;
    PrintingPolicy policy_;
    std::size_t parts_ = 0;
};

} // namespace

FoundStruct describe_struct(const Parse& parse, QualType type, const std::set<const FieldDecl*>& read) {
    FoundStruct found{{.type = "an unnamed struct", .kind = TypeKind::structure, .type_names = names_of(type)}};
    if (const RecordDecl* record = type->getAsRecordDecl())
        found.layout.place = parse.place(record->getLocation());
    for (const TypedefNameDecl* alias : typedefs_of(type)) {
        if (found.layout.place.file.empty())
            found.layout.place = parse.place(alias->getLocation());
    }
    found.problem = layout_problem(parse, type);
    try {
        if (found.problem.empty())
            found.layout = Describer(parse, read).describe(type, found.layout.place);
    } catch (const NoLayout& cause) {
        found.problem = cause.what();
    }
    return found;
}

std::string outside_spelling(const TypeDecl& declaration) {
    if (name_of(declaration).empty() || declaration.getParentFunctionOrMethod() != nullptr)
        return "";
    const auto* tag = dyn_cast<TagDecl>(&declaration);
    return (tag != nullptr ? tag->getKindName().str() + " " : "") + qualified_name(declaration);
}

std::string qualified_name(const NamedDecl& declaration) {
    PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    policy.AnonymousTagLocations = false;
    std::string name;
    llvm::raw_string_ostream out(name);
    declaration.printQualifiedName(out, policy);
    return name;
}

std::vector<const TypedefNameDecl*> typedefs_of(QualType type) {
    std::vector<const TypedefNameDecl*> aliases;
    for (const auto* alias = type->getAs<TypedefType>(); alias != nullptr;
         alias = alias->desugar()->getAs<TypedefType>())
        aliases.push_back(alias->getDecl());
    return aliases;
}

} // namespace clport
