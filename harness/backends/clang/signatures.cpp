#include "backends/clang/signatures.hpp"

#include "backends/clang/ast.hpp"
#include "backends/clang/parsing/dialect.hpp"
#include "backends/clang/stored_floats.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <fmt/format.h>

namespace clport {
namespace {

constexpr int max_depth = 64;
constexpr int max_members = 100'000;

std::uint64_t size_of(clang::QualType type, const clang::ASTContext& ast) {
    return static_cast<std::uint64_t>(ast.getTypeSizeInChars(type).getQuantity());
}

class TypeReader {
public:
    explicit TypeReader(const clang::ASTContext& ast) : ast_(ast) {}

    ValueType read(clang::QualType type, int depth = 0) {
        ValueType value{.name = type_name(type)};
        if (type->isIncompleteType())
            return value;
        if (const auto* atomic = type->getAs<clang::AtomicType>())
            return read(atomic->getValueType(), depth);
        value.size = size_of(type, ast_);
        if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
            add_members(*record, 0, depth, value.members);
            return value;
        }
        const clang::QualType scalar = scalar_of(type);
        const auto* vector = type->getAs<clang::VectorType>();
        value.components = vector != nullptr ? vector->getNumElements() : 1;
        value.scalar = {scalar->isFloatingType()                     ? ScalarKind::floating
                        : scalar->isSignedIntegerOrEnumerationType() ? ScalarKind::signed_integer
                                                                     : ScalarKind::unsigned_integer,
                        size_of(scalar, ast_)};
        return value;
    }

private:
    void add_members(const clang::RecordDecl& record, std::uint64_t start, int depth, std::vector<Member>& members) {
        if (record.isInvalidDecl())
            return;
        std::vector<const clang::FieldDecl*> fields(record.field_begin(), record.field_end());
        std::erase_if(fields, [](const auto* field) { return field->getType()->isIncompleteType(); });
        if (record.isUnion() && !fields.empty())
            fields = std::vector{
                std::ranges::max(fields, {}, [&](const auto* field) { return size_of(field->getType(), ast_); })};
        for (const clang::FieldDecl* field : fields) {
            if (depth > max_depth || ++member_count_ > max_members) {
                throw std::runtime_error(fmt::format("a parameter's struct is nested more than {} deep, or has more "
                                                     "than {} members",
                                                     max_depth, max_members));
            }
            Member member{.name = std::string(name_of(*field)), .offset = start + ast_.getFieldOffset(field) / 8};
            clang::QualType type = field->getType();
            if (field->isAnonymousStructOrUnion()) {
                add_members(*type->getAsRecordDecl(), member.offset, depth + 1, members);
                continue;
            }
            while (const auto* array = ast_.getAsConstantArrayType(type)) {
                member.shape.push_back(array->getSize().getZExtValue());
                type = array->getElementType();
            }
            member.type = read(type, depth + 1);
            members.push_back(std::move(member));
        }
    }

    const clang::ASTContext& ast_;
    int member_count_ = 0;
};

/// From a name such as "__read_only image2d_array_depth_t".
void read_image(const std::string& name, Parameter& parameter) {
    parameter.kind = contains(name, "msaa") ? ParameterKind::other : ParameterKind::image;
    parameter.is_read_only = contains(name, "read_only");
    parameter.image_kind = name.substr(name.find("image") + 5, 2);
    for (const char* suffix : {"_array", "_buffer"}) {
        if (contains(name, suffix))
            parameter.image_kind += suffix;
    }
}

Parameter read_parameter(const clang::ParmVarDecl& declaration, const Parse& parse) {
    const clang::ASTContext& ast = parse.ast();
    const clang::QualType type = ast.removeAddrSpaceQualType(declaration.getType());
    Parameter parameter{.name = std::string(name_of(declaration)),
                        .place = parse.place(declaration.getLocation()),
                        .spelling = type.getAsString(ast.getPrintingPolicy())};
    if (type->isImageType()) {
        read_image(type.getCanonicalType().getAsString(), parameter);
    } else if (type->isSamplerT()) {
        parameter.kind = ParameterKind::sampler;
    } else if (type->isOpenCLSpecificType()) {
        parameter.kind = ParameterKind::other;
    } else if (type->isPointerType()) {
        // A pointer to arrays, as for `float m[][4]`, is a buffer of their elements.
        const clang::QualType pointee = ast.getBaseElementType(type->getPointeeType());
        const clang::LangAS space = pointee.getAddressSpace();
        parameter.kind = space == clang::LangAS::opencl_local      ? ParameterKind::local
                         : space == clang::LangAS::opencl_constant ? ParameterKind::constant
                                                                   : ParameterKind::global;
        parameter.is_read_only = pointee.isConstQualified() || parameter.kind == ParameterKind::constant;
        parameter.type = TypeReader(ast).read(pointee);
    } else {
        parameter.type = TypeReader(ast).read(type);
    }
    return parameter;
}

Signature read_signature(const clang::FunctionDecl& kernel, const Parse& parse) {
    Signature signature{.name = std::string(name_of(kernel)), .place = parse.place(kernel.getLocation())};
    for (const clang::ParmVarDecl* parameter : kernel.parameters())
        signature.parameters.push_back(read_parameter(*parameter, parse));
    if (const auto* size = kernel.getAttr<clang::ReqdWorkGroupSizeAttr>())
        signature.required_local = {size->getXDim(), size->getYDim(), size->getZDim()};
    for (const clang::Decl* declaration : kernel.decls()) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (variable != nullptr && !variable->isInvalidDecl() && variable->isReferenced() &&
            variable->getType().getAddressSpace() == clang::LangAS::opencl_local)
            signature.local_bytes += size_of(variable->getType(), parse.ast());
    }
    signature.stored_floats = stored_floats(kernel);
    return signature;
}

} // namespace

SignatureAnswer signatures(const Compilation& compilation) {
    const std::unique_ptr<Parse> parse = parse_program(compilation);
    SignatureAnswer answer{.dependencies = parse->dependencies()};
    if (const ClangDiagnostic* error = parse->first_error())
        answer.error = error->message;
    for (const clang::FunctionDecl* kernel : kernels_of(parse->ast())) {
        if (std::ranges::none_of(kernel->parameters(), &clang::Decl::isInvalidDecl))
            answer.kernels.push_back(read_signature(*kernel, *parse));
    }
    return answer;
}

} // namespace clport
