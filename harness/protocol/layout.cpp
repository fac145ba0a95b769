#include "protocol/layout.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON_ENUM(TypeKind, "integer", "floating-point number", "bool", "pointer", "address-sized integer",
                        "bit-field", "handle", "vector", "array", "struct", "union")
CLPORT_DEFINE_JSON(Layout, name, type, kind, offset, size, alignment, count, members, type_names, place, is_unsigned,
                   is_read, is_private, is_wrapped, is_opaque)
CLPORT_DEFINE_JSON(FoundStruct, layout, spelling, problem, is_scoped)
CLPORT_DEFINE_JSON(KernelStructs, structs, shadowed_names, error, dependencies)
CLPORT_DEFINE_JSON(HostQuestion, file, abis, options, folder, compile_commands, program_options, wanted)
CLPORT_DEFINE_JSON(HostStructs, structs, remarks, input_error, input_error_place, dependencies)

} // namespace clport
