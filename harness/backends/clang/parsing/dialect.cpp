#include "backends/clang/parsing/dialect.hpp"

#include "backends/clang/ast.hpp"
#include "backends/clang/features/builtin_names.hpp"
#include "backends/clang/parsing/wide_vectors.hpp"
#include "platform/files/files.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

/// The only flags of the user's that reach Clang. No other changes what is valid.
const Strings allowed_flags{"-cl-single-precision-constant", "-cl-fast-relaxed-math", "-cl-finite-math-only"};

const Strings standard_extensions =
    words("cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
          "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_fp64 cl_khr_fp16 "
          "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes cl_khr_depth_images "
          "cl_khr_gl_msaa_sharing cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_khr_subgroups");

/// Each comes after those that it needs.
const Strings standard_features =
    words("__opencl_c_int64 __opencl_c_fp64 __opencl_c_images __opencl_c_3d_image_writes __opencl_c_read_write_images "
          "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables __opencl_c_pipes "
          "__opencl_c_device_enqueue __opencl_c_subgroups __opencl_c_work_group_collective_functions "
          "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
          "__opencl_c_atomic_scope_all_devices");

/// Clang refuses to start when the first is on and the second off.
const std::vector<std::pair<std::string, std::string>> feature_needs{
    {"__opencl_c_3d_image_writes", "__opencl_c_images"},
    {"__opencl_c_read_write_images", "__opencl_c_images"},
    {"__opencl_c_pipes", "__opencl_c_generic_address_space"},
    {"__opencl_c_device_enqueue", "__opencl_c_generic_address_space"},
    {"__opencl_c_device_enqueue", "__opencl_c_program_scope_global_variables"}};

/// Clang also refuses to start when these disagree.
const std::vector<std::pair<std::string, std::string>> feature_twins{
    {"__opencl_c_fp64", "cl_khr_fp64"}, {"__opencl_c_3d_image_writes", "cl_khr_3d_image_writes"}};

int version_number(std::string_view version) {
    static const std::map<std::string_view, int> numbers{{"1.0", 100}, {"1.1", 110}, {"1.2", 120}, {"2.0", 200},
                                                         {"2.1", 200}, {"2.2", 200}, {"3.0", 300}, {"3.1", 300}};
    const auto found = numbers.find(version);
    return found == numbers.end() ? 0 : found->second;
}

bool is_name(const std::string& text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), is_identifier_character);
}

/// The extensions and features that are on, each of which is also a macro.
std::set<std::string> abilities(const Compilation& compilation, int version) {
    Strings candidates = compilation.target.extensions.value_or(standard_extensions);
    for (const std::string& requirement : compilation.requirements)
        append(candidates, split(requirement, '|'));
    append(candidates, standard_features);
    append(candidates, compilation.target.features.value_or(Strings{}));
    std::set<std::string> on;
    for (const std::string& name : candidates) {
        if (is_name(name) && contains(name, "_") && may_use(compilation, name))
            on.insert(name);
    }
    for (const auto& [feature, extension] : feature_twins) {
        if (on.contains(feature) || on.contains(extension))
            on.insert({feature, extension});
    }
    // That extension defines its macros in any version of the language.
    if (on.contains("cl_khr_integer_dot_product"))
        on.insert("__opencl_c_integer_dot_product_input_4x8bit_packed");
    if (version < 300) {
        std::erase_if(on, [](const std::string& name) {
            return name.starts_with("__opencl_c_") && !contains(name, "_integer_dot_product_");
        });
        return on;
    }
    for (const auto& [feature, needed] : feature_needs) {
        if (!on.contains(needed))
            on.erase(feature);
    }
    if (!on.contains("__opencl_c_3d_image_writes"))
        on.erase("cl_khr_3d_image_writes");
    return on;
}

Strings driver_macros(const Compilation& compilation, const std::set<std::string>& on) {
    const Target& target = compilation.target;
    int newest = std::max(language_version(compilation), version_number(target.c_version.value_or("")));
    for (const std::string& version : target.other_c_versions)
        newest = std::max(newest, version_number(version));
    // With __SPIR__, Clang's header would switch on every extension.
    Strings macros{"-U__SPIR__", "-U__SPIR32__", "-U__SPIR64__", fmt::format("-D__OPENCL_VERSION__={}", newest)};
    // Drivers that have inline assembly know it by the short name too.
    macros.emplace_back("-Dasm=__asm__");
    if (target.images == false)
        macros.emplace_back("-U__IMAGE_SUPPORT__");
    if (target.profile == "embedded")
        macros.emplace_back("-D__EMBEDDED_PROFILE__");
    if (!may_use(compilation, "__opencl_c_int64"))
        macros.emplace_back("-U__opencl_c_int64");
    for (const std::string& name : on)
        macros.push_back("-D" + name);
    for (const std::string& define : target.defines)
        macros.push_back("-D" + define);
    return macros;
}

bool is_defined_by_user(const Options& options, const std::string& name) {
    return std::any_of(options.macros.begin(), options.macros.end(),
                       [&](const std::string& macro) { return split(macro, '=').front() == "-D" + name; });
}

/// Clang's header defines some macros that a target lacks. They become constants of the same name: #ifndef then sees
/// what it would on the target, and a rule can name each use without the parse failing.
std::string stand_ins(const Compilation& compilation, const Strings& declared_by_user) {
    std::string text;
    const auto replace = [&](const std::string& name, const std::string& declaration) {
        if (!is_defined_by_user(compilation.options, name))
            text += fmt::format("#undef {}\n{}\n", name, contains(declared_by_user, name) ? "" : declaration);
    };
    if (language_version(compilation) < 200)
        replace("NULL", "enum { NULL };");
    if (!may_use(compilation, "cl_khr_fp64")) {
        for (const std::string& name : double_macros()) {
            const bool is_integer = name.starts_with("DBL_") && (name.ends_with("_DIG") || name.ends_with("_EXP"));
            replace(
                name,
                fmt::format(fmt::runtime(is_integer ? "enum {{ {} = 1 }};" : "__constant const float {} = 1;"), name));
        }
    }
    return text;
}

/// Clang's header would override a -D of a name that it defines too, where a driver's may well not have that name.
std::string restored_macros(const Options& options) {
    std::string text;
    for (const std::string& macro : options.macros) {
        const std::size_t equals = macro.find('=');
        const std::string name = macro.substr(2, equals - 2);
        if (equals != std::string::npos && (name == "NULL" || contains(double_macros(), name)))
            text += fmt::format("#undef {0}\n#define {0} {1}\n", name, macro.substr(equals + 1));
    }
    return text;
}

/// What only a first parse shows that a program needs.
struct Needs {
    /// Clang's full header takes thirty times as long. It alone has Intel's and AMD's built-ins, and it alone lets a
    /// function of the user's overload a built-in, as vendors' compilers do.
    bool full_header = false;
    /// What the target's declarations make of the features' macros, by which that header chooses its functions.
    std::string feature_macros;
    /// The names of stand-ins that it declares itself, as under `#ifndef M_PI`.
    Strings own_constants;
    WideVectors wide_vectors;

    bool operator==(const Needs&) const = default;
};

ParseInput program_input(const Compilation& compilation, const Needs& needs) {
    const int version = language_version(compilation) != 0 ? language_version(compilation) : 300;
    const std::set<std::string> on = abilities(compilation, version);
    ParseInput input;
    input.arguments = {"-x",
                       "cl",
                       "-triple",
                       compilation.target.address_bits == 32 ? "spir" : "spir64",
                       fmt::format("-cl-std=CL{}.{}", version / 100, version / 10 % 10),
                       "-cl-ext=-all"};
    for (const std::string& name : on)
        input.arguments.back() += ",+" + name;
    for (const std::string& flag : compilation.options.flags) {
        if (contains(allowed_flags, flag))
            input.arguments.push_back(flag);
    }
    if (!needs.full_header)
        input.arguments.emplace_back("-fdeclare-opencl-builtins");
    input.options = {compilation.options.include, driver_macros(compilation, on), {}};
    append(input.options.macros, compilation.options.macros);
    input.source = compilation.source;
    // Not all drivers let a kernel include them.
    input.offers_clang_headers = false;
    input.preamble = fmt::format("#include \"{}/opencl-c-base.h\"\n", resource_headers());
    if (needs.full_header)
        input.preamble += fmt::format("{}#include \"{}/opencl-c.h\"\n", needs.feature_macros, resource_headers());
    input.preamble += stand_ins(compilation, needs.own_constants) + restored_macros(compilation.options);
    if (!compilation.target.declarations.empty())
        input.preamble += fmt::format("#include \"{}\"\n", compilation.target.declarations);
    return input;
}

bool misses_builtin(const Parse& parse, std::string_view prefix) {
    return std::any_of(parse.diagnostics().begin(), parse.diagnostics().end(), [&](const ClangDiagnostic& diagnostic) {
        return diagnostic.is_error && !diagnostic.names.empty() && diagnostic.names.front().starts_with(prefix);
    });
}

bool declares_builtin_name(const Parse& parse, const clang::DeclContext& scope) {
    return llvm::any_of(scope.decls(), [&](const clang::Decl* declaration) {
        if (const auto* enumeration = llvm::dyn_cast<clang::EnumDecl>(declaration))
            return declares_builtin_name(parse, *enumeration);
        const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
        return named != nullptr && !is_builtin(*named) && !name_of(*named).empty() &&
               has_builtin_function(parse, name_of(*named));
    });
}

bool wants_full_header(const Compilation& compilation, const Parse& parse) {
    return (misses_builtin(parse, "intel_sub_group") && may_use(compilation, "cl_intel_subgroups")) ||
           (misses_builtin(parse, "amd_") && may_use(compilation, "cl_amd_media_ops")) ||
           (contains(compilation.target.forgives, "builtin-name-clash") &&
            declares_builtin_name(parse, *parse.ast().getTranslationUnitDecl()));
}

std::string feature_macros_of_declarations(const Parse& parse) {
    std::string text;
    for (const auto& entry : parse.preprocessor().macros()) {
        const std::string_view name = entry.first->getName();
        const clang::MacroDirective* latest = parse.preprocessor().getLocalMacroDirectiveHistory(entry.first);
        if ((name.starts_with("cl_") || name.starts_with("__opencl_")) && latest != nullptr &&
            parse.is_written_by_user(latest->getLocation()) && parse.sources().isInSystemHeader(latest->getLocation()))
            text += fmt::format(fmt::runtime(latest->isDefined() ? "#define {} 1\n" : "#undef {}\n"), name);
    }
    return text;
}

Needs with_needs_of(const Compilation& compilation, const Parse& parse, Needs needs) {
    if (may_use(compilation, "cl_qcom_extra_vector_types"))
        needs.wide_vectors.add_missing(parse);
    if (!needs.full_header && wants_full_header(compilation, parse)) {
        needs.full_header = true;
        needs.feature_macros = feature_macros_of_declarations(parse);
    }
    for (const ClangDiagnostic& error : parse.diagnostics()) {
        // Such an error is about the name, stands at it, and has a note at the stand-in.
        if (error.is_error && !error.notes.empty() && !error.names.empty() &&
            contains(double_macros(), error.names.front()) && parse.spelling(error.location) == error.names.front())
            add_once(needs.own_constants, error.names.front());
    }
    return needs;
}

} // namespace

int language_version(const Compilation& compilation) {
    if (const std::string named = named_language(compilation.options); !named.empty())
        return version_number(named);
    if (llvm::any_of(compilation.options.flags, [](const std::string& flag) { return flag.starts_with("-cl-std"); }))
        return 0;
    const int own = version_number(default_language(compilation.target));
    return own != 0 ? own : 120;
}

bool may_use(const Compilation& compilation, std::string_view feature) {
    if (const std::optional<bool> known = has_feature(compilation.target, feature))
        return *known || (feature == "cl_khr_fp64" && has_feature(compilation.target, "__opencl_c_fp64") == true);
    return feature.starts_with("cl_khr_") || feature.starts_with("__opencl_c_") || feature == "images" ||
           std::any_of(compilation.requirements.begin(), compilation.requirements.end(),
                       [&](const std::string& requirement) { return contains(split(requirement, '|'), feature); });
}

const Strings& double_macros() {
    static const Strings names = words(
        "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 HUGE_VAL "
        "DBL_MAX DBL_MIN DBL_EPSILON DBL_DIG DBL_MANT_DIG DBL_MAX_10_EXP DBL_MAX_EXP DBL_MIN_10_EXP DBL_MIN_EXP");
    return names;
}

std::unique_ptr<Parse> parse_program(const Compilation& compilation,
                                     const std::function<void(clang::CompilerInstance&)>& prepare) {
    for (Needs needs;;) {
        ParseInput input = program_input(compilation, needs);
        input.prepare = prepare;
        needs.wide_vectors.declare(input);
        auto parse = std::make_unique<Parse>(std::move(input));
        Needs more = with_needs_of(compilation, *parse, needs);
        if (more == needs)
            return parse;
        needs = std::move(more);
    }
}

} // namespace clport
