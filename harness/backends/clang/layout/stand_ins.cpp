#include "backends/clang/layout/stand_ins.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

// Clang's own <stdint.h> gives the limits. Its "fast" types are not the C libraries', so they are set aside.
constexpr const char* fixed_width = R"(
#define int_fast16_t __clang_int_fast16_t
#define uint_fast16_t __clang_uint_fast16_t
#define int_fast32_t __clang_int_fast32_t
#define uint_fast32_t __clang_uint_fast32_t
#include_next <stdint.h>
#undef int_fast16_t
#undef uint_fast16_t
#undef int_fast32_t
#undef uint_fast32_t
#if defined(__linux__)
typedef intptr_t int_fast16_t, int_fast32_t;
typedef uintptr_t uint_fast16_t, uint_fast32_t;
#elif defined(_MSC_VER)
typedef int32_t int_fast16_t, int_fast32_t;
typedef uint32_t uint_fast16_t, uint_fast32_t;
#else
typedef int16_t int_fast16_t;
typedef uint16_t uint_fast16_t;
typedef int32_t int_fast32_t;
typedef uint32_t uint_fast32_t;
#endif
)";

constexpr const char* standard_definitions = R"(
#include <stddef.h>
namespace std {
using ::size_t;
using ::ptrdiff_t;
enum class byte : unsigned char {};
}
)";

constexpr const char* standard_array = R"(
#include <cstddef>
namespace std {
template <class T, size_t N> struct array { T elements[N]; };
}
)";

constexpr const char* opencl_scalars = R"(
#include <stddef.h>
#include <stdint.h>
typedef int8_t cl_char;
typedef uint8_t cl_uchar;
typedef int16_t cl_short;
typedef uint16_t cl_ushort, cl_half;
typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef int64_t cl_long;
typedef uint64_t cl_ulong;
typedef float cl_float;
typedef double cl_double;
#ifdef __GNUC__
#define CL_ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define CL_ALIGNED(bytes)
#endif
)";

constexpr const char* opencl_api = R"(
#include <CL/cl_platform.h>
typedef cl_uint cl_bool, cl_channel_order, cl_channel_type, cl_addressing_mode, cl_filter_mode;
typedef cl_ulong cl_bitfield, cl_device_type, cl_mem_flags;
#define CL_FALSE 0
#define CL_TRUE 1
)";

std::string standard_integers() {
    std::string text = "#include <stdint.h>\nnamespace std {\n";
    for (const std::string& width : words("8 16 32 64 _least8 _least16 _least32 _least64 _fast8 _fast16 _fast32 "
                                          "_fast64 ptr max"))
        text += fmt::format("using ::int{0}_t;\nusing ::uint{0}_t;\n", width);
    return text + "}\n";
}

std::string opencl_vectors() {
    std::string text;
    for (const std::string& type : words("char uchar short ushort half int uint long ulong float double")) {
        for (const int lanes : {2, 4, 8, 16}) {
            text += fmt::format("typedef union {{ cl_{0} CL_ALIGNED({1} * sizeof(cl_{0})) s[{1}]; "
                                "struct {{ cl_{0} {2}; }}; }} cl_{0}{1};\n",
                                type, lanes, lanes == 2 ? "x, y" : "x, y, z, w");
        }
        text += fmt::format("typedef cl_{0}4 cl_{0}3;\n", type);
    }
    return text;
}

std::string opencl_handles() {
    std::string text;
    for (const std::string& name :
         words("platform_id device_id context command_queue mem program kernel event sampler"))
        text += fmt::format("typedef struct _cl_{0}* cl_{0};\n", name);
    return text;
}

std::map<std::string, std::string> make_headers() {
    const std::string everything =
        "#include <stdbool.h>\n#include <CL/cl.h>\n#ifdef __cplusplus\n#include <array>\n#include <cstdint>\n#endif\n";
    std::map<std::string, std::string> headers{
        {"stdint.h", fixed_width},
        {"inttypes.h", "#include <stdint.h>\n"},
        {"cstdint", standard_integers()},
        {"cinttypes", "#include <cstdint>\n"},
        {"cstddef", standard_definitions},
        {"climits", "#include <limits.h>\n"},
        {"cfloat", "#include <float.h>\n"},
        {"array", standard_array},
        {"CL/cl_platform.h", opencl_scalars + opencl_vectors()},
        {"CL/cl.h", opencl_api + opencl_handles()},
        {"OpenCL/cl_platform.h", "#include <CL/cl_platform.h>\n"},
        {all_stand_ins_header, everything},
    };
    for (const std::string folder : {"CL/", "OpenCL/"}) {
        for (const std::string& name : words("cl.h opencl.h cl_ext.h cl_gl.h cl_half.h"))
            headers.emplace(folder + name, "#include <CL/cl.h>\n");
        for (const std::string& name : words("opencl.hpp cl2.hpp cl.hpp"))
            headers.emplace(folder + name, everything);
    }
    for (auto& [name, text] : headers)
        text.insert(0, "#pragma once\n");
    for (const int bytes : {1, 2, 4, 8})
        headers[fmt::format("pshpack{}.h", bytes)] = fmt::format("#pragma pack(push, {})\n", bytes);
    headers["poppack.h"] = "#pragma pack(pop)\n";
    return headers;
}

} // namespace

const std::map<std::string, std::string>& stand_in_headers() {
    static const std::map<std::string, std::string> headers = make_headers();
    return headers;
}

} // namespace clport
