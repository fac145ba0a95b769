#include "model/target.hpp"

#include "model/json.hpp"

#include <array>

namespace clport {
namespace {

struct Synonym {
    std::string_view feature;
    std::string_view extension;
};

constexpr std::array synonyms{Synonym{"__opencl_c_fp64", "cl_khr_fp64"},
                              Synonym{"__opencl_c_3d_image_writes", "cl_khr_3d_image_writes"},
                              Synonym{"__opencl_c_subgroups", "cl_khr_subgroups"}};

/// What OpenCL C 2.0 demands and 3.0 made optional.
const Strings core_in_2_0{"__opencl_c_atomic_order_acq_rel",
                          "__opencl_c_atomic_order_seq_cst",
                          "__opencl_c_atomic_scope_all_devices",
                          "__opencl_c_atomic_scope_device",
                          "__opencl_c_device_enqueue",
                          "__opencl_c_generic_address_space",
                          "__opencl_c_pipes",
                          "__opencl_c_program_scope_global_variables",
                          "__opencl_c_read_write_images",
                          "__opencl_c_work_group_collective_functions"};

std::optional<bool> listed(const std::optional<Strings>& list, std::string_view name) {
    return list ? std::optional(contains(*list, name)) : std::nullopt;
}

} // namespace

const Strings& quirk_constructs() {
    static const Strings constructs{"array-parameter", "attribute-before-kernel", "const-sampler",
                                    "macro-option",    "unroll-parentheses",      "vector-arrow"};
    return constructs;
}

std::optional<bool> has_feature(const Target& target, std::string_view name) {
    if (name == "images" || name == "__opencl_c_images")
        return target.images;
    if (listed(target.features, name) == true)
        return true;
    // Doubles need 64-bit integers in any profile.
    if (name == "__opencl_c_int64")
        return target.profile != "embedded" || listed(target.extensions, "cl_khr_fp64") == true
                   ? true
                   : listed(target.extensions, "cles_khr_int64");
    for (const auto& [feature, extension] : synonyms) {
        if (name == feature)
            return listed(target.extensions, extension);
    }
    if (!name.starts_with("__opencl_c_"))
        return listed(target.extensions, name);
    if (target.c_version == "2.0" && contains(core_in_2_0, name))
        return true;
    return target.c_version && *target.c_version < "3.0" && target.other_c_versions.empty()
               ? false
               : listed(target.features, name);
}

std::string default_language(const Target& target) {
    return target.default_c_version.value_or(target.c_version.value_or(""));
}

std::optional<std::uint64_t> largest_required_group(const Target& target) {
    return target.max_work_group_size ? std::max(target.max_work_group_size, target.max_required_work_group_size)
                                      : std::nullopt;
}

bool accepts_language(const Target& target, std::string_view version) {
    return !target.c_version || *target.c_version == version || contains(target.other_c_versions, version) ||
           (version.starts_with("1.") && version < *target.c_version);
}

const Strings& forgivable_rules() {
    static const Strings rules = words("builtin-name-clash constant-arguments image-qualifier long-long recursion "
                                       "reserved-word variadic-macro vector-subscript");
    return rules;
}

CLPORT_DEFINE_JSON(CompilerQuirk, construct, names, drivers, source)

#define TARGET_MEMBERS                                                                                                 \
    name, vendor, type, profile, c_version, other_c_versions, address_bits, extensions, features, images,              \
        local_mem_size, max_constant_buffer_size, max_constant_args, max_work_group_size, max_parameter_size, defines, \
        declarations, inline_asm, source

/// Few targets have these, and the others read the same without them.
#define RARE_TARGET_MEMBERS default_c_version, max_required_work_group_size, flushes_denormals, sub_group_sizes
#define WRITE_IF_SET(member)                                                                                           \
    if (value.member)                                                                                                  \
    CLPORT_WRITE_MEMBER(member)
#define RARE_TARGET_LISTS quirks, forgives, unlisted_features
#define WRITE_UNLESS_EMPTY(member)                                                                                     \
    if (!value.member.empty())                                                                                         \
    CLPORT_WRITE_MEMBER(member)

void to_json(Json& json, const Target& value) {
    CLPORT_FOR_MEMBERS(CLPORT_WRITE_MEMBER, TARGET_MEMBERS)
    CLPORT_FOR_MEMBERS(WRITE_IF_SET, RARE_TARGET_MEMBERS)
    CLPORT_FOR_MEMBERS(WRITE_UNLESS_EMPTY, RARE_TARGET_LISTS)
}

void from_json(const Json& json, Target& value) {
    CLPORT_FOR_MEMBERS(CLPORT_READ_MEMBER, TARGET_MEMBERS, RARE_TARGET_MEMBERS, RARE_TARGET_LISTS)
}

} // namespace clport
