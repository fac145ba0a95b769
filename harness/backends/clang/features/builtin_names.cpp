#include "backends/clang/features/builtin_names.hpp"

#include "backends/clang/parsing/dialect.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

namespace clport {
namespace {

struct NamePattern {
    NamePattern(const std::string& whole_name, std::string value)
        : regex(std::make_shared<llvm::Regex>("^(" + whole_name + ")$")), value(std::move(value)) {}

    std::shared_ptr<llvm::Regex> regex;
    std::string value;
};

/// The first pattern that matches counts.
using NameTable = std::vector<NamePattern>;

std::string look_up(const NameTable& table, std::string_view name) {
    const auto found = llvm::find_if(table, [&](const NamePattern& each) { return each.regex->match(name); });
    return found == table.end() ? "" : found->value;
}

const NameTable requirements{
    {"(convert_|as_|atomic_)?double.*", "cl_khr_fp64"},
    {"(convert_|as_|atomic_)?half[0-9]*(_rt.|_sat.*)?|(read|write)_imageh|HALF_.*|M_.*_H", "cl_khr_fp16"},
    {"atomic_u?long", "cl_khr_int64_base_atomics"},
    {"sub_group_shuffle(_xor)?", "cl_khr_subgroup_shuffle"},
    {"sub_group_shuffle_(up|down)", "cl_khr_subgroup_shuffle_relative"},
    {"sub_group_(elect|non_uniform_(all|any|all_equal))", "cl_khr_subgroup_non_uniform_vote"},
    {"sub_group_(.*ballot.*|broadcast_first|non_uniform_broadcast)|get_sub_group_.._mask", "cl_khr_subgroup_ballot"},
    {"sub_group_non_uniform_.*", "cl_khr_subgroup_non_uniform_arithmetic"},
    {"sub_group_(clustered_)?rotate", "cl_khr_subgroup_rotate"},
    {"sub_group_clustered_.*", "cl_khr_subgroup_clustered_reduce"},
    {"pipe|reserve_id_t|is_valid_reserve_id|.*_pipe(_.*)?", "__opencl_c_pipes"},
    {".*sub_group.*", any_subgroups},
    {"work_group_(all|any|broadcast|reduce_.*|scan_.*)", "__opencl_c_work_group_collective_functions"},
    {"(__)?generic|to_(global|local|private)|get_fence", "__opencl_c_generic_address_space"},
    {"enqueue_.*|queue_t|clk_event_t|ndrange_.*|get_default_queue|get_kernel_.*|.*_event|.*_event_.*|CLK_ENQUEUE_.*",
     "__opencl_c_device_enqueue"},
    {"bitfield_.*|bit_reverse", "cl_khr_extended_bit_ops"},
    {"dot_(acc_sat|4x8).*", "cl_khr_integer_dot_product"},
    {"get_image_num_mip_levels", "cl_khr_mipmap_image"},
    {"get_image_num_samples", "cl_khr_gl_msaa_sharing"},
    {"memory_scope_all_.*", "__opencl_c_atomic_scope_all_devices"},
    {"memory_order_seq_cst|atomic_(store|load|exchange|compare_exchange_(strong|weak)|fetch_[a-z]*|flag_(clear|test_"
     "and_set))",
     "__opencl_c_atomic_order_seq_cst"},
    {"printf|popcount|get_image_array_size", "c>=1.2"},
    {"(read|write|get)_image.*", "__opencl_c_images"},
    {".*", "c>=2.0"}};

const NameTable vendors{{"(cl_)?amd_.*|amdgpu_.*|__builtin_amdgcn_.*|__(ockl|ocml)_.*", "amd"},
                        {"(cl_)?intel_.*|__builtin_IB_.*|.*_INTEL", "intel"},
                        {"(cl_)?qcom_.*|QCOM_.*|CLK_.*_QCOM", "qcom"},
                        {"(cl_)?arm_.*", "arm"},
                        {"cl_img_.*", "img"},
                        {"cl_nv_.*|__nv_.*|__nvvm_.*", "nv"},
                        {"cl_(APPLE|apple)_.*", "apple"}};

const NameTable extensions{{"amd_(pack|unpack.|bitalign|bytealign|lerp|sad|sad4|sadhi)", "cl_amd_media_ops"},
                           {"amd_(bfe|bfm|max3|min3|median3|msad|qsad|mqsad|sadw|sadd)", "cl_amd_media_ops2"},
                           {"intel_sub_group_(shuffle|block).*", "cl_intel_subgroups"},
                           {"intel_reqd_sub_group_size", "cl_intel_required_subgroup_size"},
                           {"qcom_reqd_sub_group_size", "cl_qcom_reqd_sub_group_size"},
                           {"qcom_sub_group_shuffle.*", "cl_qcom_subgroup_shuffle"},
                           {"qcom_u?dot8.*", "cl_qcom_dot_product8"},
                           {"qcom_bitreverse", "cl_qcom_bitreverse"},
                           {"qcom_(read|write)_image.*", "cl_qcom_vector_image_ops"},
                           {"qcom_(convolve|box|block_match|weight)_.*", "cl_qcom_accelerated_image_ops"},
                           {"arm_dot_acc_sat", "cl_arm_integer_dot_product_accumulate_saturate_int8"},
                           {"arm_dot", "cl_arm_integer_dot_product_int8"},
                           {"arm_dot_acc", "cl_arm_integer_dot_product_accumulate_int8"},
                           {"arm_get_core_id", "cl_arm_core_id"}};

Compilation fullest_compilation() {
    Compilation compilation;
    compilation.target.c_version = "3.0";
    compilation.requirements = {"cl_khr_integer_dot_product", "__opencl_c_integer_dot_product_input_4x8bit",
                                "__opencl_c_integer_dot_product_input_4x8bit_packed"};
    for (const auto& [regex, requirement] : requirements) {
        if (requirement.starts_with("cl_khr_") && requirement != any_subgroups)
            compilation.requirements.push_back(requirement);
    }
    return compilation;
}

} // namespace

bool has_builtin_function(const Parse& parse, std::string_view name) {
    clang::IdentifierInfo* identifier = parse.preprocessor().getIdentifierInfo(name);
    if (const unsigned id = identifier->getBuiltinID(); id != 0 && !parse.ast().BuiltinInfo.isPredefinedLibFunction(id))
        return true;
    clang::LookupResult found(parse.sema(), identifier, {}, clang::Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    return parse.sema().LookupBuiltin(found) && !found.empty();
}

const Parse& fullest_dialect() {
    static const std::unique_ptr<Parse> parse = parse_program(fullest_compilation());
    return *parse;
}

bool is_standard_name(std::string_view name) {
    // A macro of every dialect, for the drivers that know it.
    if (name == "asm")
        return false;
    const Parse& parse = fullest_dialect();
    const clang::IdentifierInfo* identifier = parse.preprocessor().getIdentifierInfo(name);
    return identifier->hasMacroDefinition() || identifier->isKeyword(parse.ast().getLangOpts()) ||
           !parse.ast().getTranslationUnitDecl()->lookup(identifier).empty() || has_builtin_function(parse, name);
}

std::string requirement_of(std::string_view name) {
    return look_up(requirements, name);
}

std::string vendor_of(std::string_view name) {
    return look_up(vendors, name);
}

std::string extension_of(std::string_view name) {
    return look_up(extensions, name);
}

bool is_feature_macro(std::string_view name) {
    return name.starts_with("cl_khr_") || name.starts_with("cl_ext_") || name.starts_with("cles_khr_") ||
           name.starts_with("__opencl_c_") || (name.starts_with("cl_") && !vendor_of(name).empty());
}

} // namespace clport
