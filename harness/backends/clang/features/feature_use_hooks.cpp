// Finds the uses of what a target lacks: in Clang's errors, and in the tree where Clang is more lenient than a driver.

#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/builtin_names.hpp"
#include "backends/clang/features/doubles.hpp"
#include "backends/clang/features/feature_uses.hpp"

namespace clport {
namespace {

using namespace clang;

bool has_any_of(const Lint& lint, const std::string& requirement) {
    const Strings choices = split(requirement, '|');
    return std::any_of(choices.begin(), choices.end(), [&](const std::string& each) { return lint.has(each); });
}

/// Claims the error if the target lacks `requirement`, or has it only in a later version of the language.
bool claim(Lint& lint, const ClangDiagnostic& error, std::string requirement, const std::string& what) {
    if (requirement == "c>=2.0" && lint.has_version(200))
        return false;
    if (requirement == "c>=1.2" && lint.has_version(120))
        return false;
    if (!requirement.starts_with("c>=") && has_any_of(lint, requirement)) {
        if (lint.has_version(200) || requirement == "cl_khr_fp64" || requirement == "cl_khr_fp16")
            return false;
        requirement = "c>=2.0";
    }
    return lint.shared<FeatureUses>().claim(lint, requirement, error, what);
}

bool check_name(Lint& lint, const ClangDiagnostic& error) {
    const std::string name = undeclared_name(error);
    if (name.empty() || !is_standard_name(name) || lint.shared<WrittenText>().declarations().contains(name))
        return false;
    const bool has_only_scoped_form =
        lint.has_version(300) && name.starts_with("atomic_") && name.ends_with("_explicit");
    return claim(lint, error, has_only_scoped_form ? "__opencl_c_atomic_scope_device" : requirement_of(name), name);
}

bool check_half(Lint& lint, const ClangDiagnostic& error) {
    return is_about_half(error) && !keyword_as_name(lint, error.location).is_name &&
           claim(lint, error, "cl_khr_fp16", "half");
}

bool check_extension_type(Lint& lint, const ClangDiagnostic& error) {
    if (contains(error.message, "cl_khr_fp64"))
        return claim(lint, error, "cl_khr_fp64", "double");
    if (contains(error.message, "3d_image_writes"))
        return claim(lint, error, "cl_khr_3d_image_writes", "writing a 3D image");
    const std::string extension = error.names.empty() ? "" : words(error.names.back()).front();
    return is_feature_macro(extension) && claim(lint, error, extension, lint.parse().spelling(error.location));
}

bool check_keyword(Lint& lint, const ClangDiagnostic& error) {
    if (error.id == diag::err_blocks_disable)
        return claim(lint, error, "__opencl_c_device_enqueue", "a block");
    if (error.id == diag::err_opencl_invalid_read_write)
        return contains(error.message, "image") &&
               claim(lint, error, "__opencl_c_read_write_images", "a read_write image");
    const std::string word = lint.parse().spelling(error.location);
    if (word == "static" || word == "extern")
        return claim(lint, error, "c>=1.2", word);
    return word != "auto" && word != "register" && !keyword_as_name(lint, error.location).is_name &&
           claim(lint, error, requirement_of(word), word);
}

bool check_overload(Lint& lint, const ClangDiagnostic& error) {
    const std::string& name = error.names.front();
    const std::vector<QualType> types = argument_types(lint, error);
    if (types.empty())
        return false;
    for (const QualType type : types) {
        if (scalar_of(type)->isHalfType() && claim(lint, error, "cl_khr_fp16", "half"))
            return true;
        if (is_double(type) && claim(lint, error, "cl_khr_fp64", "double"))
            return true;
    }
    if (const std::string extension = atomics_extension(lint, name, types.front()); !extension.empty())
        return claim(lint, error, extension, name + " on 64 bits");
    if (name.starts_with("read_image") && types.size() > 3)
        return claim(lint, error, "cl_khr_mipmap_image", name + " with a level of detail");
    if (name.starts_with("write_image") && types.size() > 3)
        return claim(lint, error, "cl_khr_mipmap_image_writes", name + " with a level of detail");
    const bool lacks_scope =
        name.starts_with("atomic_") && name.ends_with("_explicit") && type_name(types.back()) != "memory_scope";
    return lacks_scope && claim(lint, error, "__opencl_c_atomic_scope_device", name + " with no scope");
}

void check_narrow_atomic(Lint& lint, const CallExpr& call) {
    const Expr* pointer = pointer_of_other_type(call);
    if (pointer == nullptr)
        return;
    const std::string name(builtin_name(call));
    if (const std::string extension = atomics_extension(lint, name, pointer->getType()); !extension.empty())
        lint.shared<FeatureUses>().add(extension, call.getExprLoc(), name + " on 64 bits");
}

bool keep_pragma(Lint& lint, const ClangDiagnostic& warning) {
    if (!warning.names.empty() && lint.shared<WrittenText>().word_near(warning.location, 2).text == "enable")
        lint.shared<FeatureUses>().pragmas.emplace(warning.names.front(), warning.location);
    return true;
}

bool is_named_long(const TypeLoc& written) {
    const auto alias = written.getAs<TypedefTypeLoc>();
    const QualType scalar = scalar_of(written.getType());
    if (!scalar->isSpecificBuiltinType(BuiltinType::Long) && !scalar->isSpecificBuiltinType(BuiltinType::ULong))
        return false;
    return alias ? contains(name_of(*alias.getTypedefNameDecl()), "long") : !written.getAs<BuiltinTypeLoc>().isNull();
}

std::string lacked_for_image(const Lint& lint, QualType image) {
    const std::string_view name = cast<BuiltinType>(image.getCanonicalType())->getName(lint.ast().getPrintingPolicy());
    if (contains(name, "_msaa_") && !lint.has("cl_khr_gl_msaa_sharing"))
        return "cl_khr_gl_msaa_sharing";
    if (contains(name, "_depth_") && !lint.has_version(200) && !lint.has("cl_khr_depth_images"))
        return "cl_khr_depth_images";
    return (contains(name, "image1d") || contains(name, "_array_")) && !lint.has_version(120) ? "c>=1.2" : "";
}

void check_type(Lint& lint, const TypeLoc& written) {
    if (written.getNextTypeLoc())
        return;
    const QualType type = written.getType();
    const SourceLocation location = written.getBeginLoc();
    if (location.isInvalid())
        return;
    if (is_double(type) && written.getAs<TypedefTypeLoc>() && !lint.has("cl_khr_fp64")) {
        lint.shared<FeatureUses>().add("cl_khr_fp64", location, "double");
        lint.shared<MissingDoubles>().uses.push_back(location);
    } else if (is_named_long(written) && !lint.has("__opencl_c_int64")) {
        lint.shared<FeatureUses>().add("__opencl_c_int64", location, "a 64-bit integer");
    } else if ((type->isImageType() || type->isSamplerT()) && !lint.has("__opencl_c_images")) {
        lint.shared<FeatureUses>().add("__opencl_c_images", location, "an image");
    } else if (type->isImageType()) {
        if (const std::string requirement = lacked_for_image(lint, type); !requirement.empty())
            lint.shared<FeatureUses>().add(requirement, location, "this type of image");
    }
}

/// Doubles that the host passes are no slip.
void check_parameter(Lint& lint, const ParmVarDecl& parameter) {
    const QualType value(parameter.getType()->getPointeeOrArrayElementType(), 0);
    if (is_double(value) && is_kernel(*lint.function()) && !lint.has("cl_khr_fp64"))
        lint.shared<FeatureUses>().add("cl_khr_fp64", parameter.getTypeSpecStartLoc(), "double").is_demanded = true;
}

void check_function_name(Lint& lint, const PredefinedExpr& name) {
    if (!lint.has_version(120))
        lint.shared<FeatureUses>().add("c>=1.2", name.getLocation(), lint.parse().spelling(name.getLocation()));
}

/// Clang's header declares these whatever the target has. Fences may use the orders in any case.
void check_memory_model(Lint& lint, const DeclRefExpr& reference) {
    const std::string_view name = name_of(*reference.getDecl());
    if (!name.starts_with("memory_") || !is_builtin(*reference.getDecl()) || !lint.has_version(300))
        return;
    const auto is_atomic_call = [](const Stmt* around) {
        return isa<CallExpr>(around) && builtin_name(*cast<CallExpr>(around)).ends_with("_explicit");
    };
    const bool is_order =
        name == "memory_order_acquire" || name == "memory_order_release" || name == "memory_order_acq_rel";
    if (name != "memory_scope_device" && !(is_order && llvm::any_of(lint.ancestors(), is_atomic_call)))
        return;
    const std::string feature = is_order ? "__opencl_c_atomic_order_acq_rel" : "__opencl_c_atomic_scope_device";
    if (!lint.has(feature))
        lint.shared<FeatureUses>().add(feature, reference.getLocation(), std::string(name));
}

} // namespace

std::vector<Hook> feature_use_hooks() {
    return {on_diagnostics(undeclared_name_errors(), check_name),
            on_diagnostics(half_errors(), check_half),
            on_diagnostics({diag::err_opencl_requires_extension}, check_extension_type),
            on_diagnostics({diag::err_opencl_unknown_type_specifier, diag::err_opencl_invalid_read_write,
                            diag::err_blocks_disable},
                           check_keyword),
            on_diagnostics(overload_errors(), check_overload),
            on(check_narrow_atomic),
            on_diagnostics({diag::warn_pragma_unsupported_extension, diag::warn_pragma_unknown_extension}, keep_pragma),
            on(check_type),
            on(check_parameter),
            on(check_function_name),
            on(check_memory_model)};
}

} // namespace clport
