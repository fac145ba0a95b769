#include "protocol/signature.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON_ENUM(ScalarKind, "i", "u", "f")
CLPORT_DEFINE_JSON(Scalar, kind, size)
CLPORT_DEFINE_JSON(Member, name, offset, type, shape)
CLPORT_DEFINE_JSON(ValueType, name, size, scalar, components, members)
CLPORT_DEFINE_JSON(Parameter, name, place, kind, spelling, type, is_read_only, image_kind)
CLPORT_DEFINE_JSON(Signature, name, place, parameters, required_local, local_bytes, stored_floats)
CLPORT_DEFINE_JSON(SignatureAnswer, kernels, error, dependencies)

} // namespace clport
