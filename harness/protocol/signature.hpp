#pragma once

// Kernels' parameters as one target compiles them: the analyzer's answer to "signatures".

#include "protocol/analysis.hpp"

namespace clport {

/// Named by NumPy's letters: "i", "u" and "f".
enum class ScalarKind { signed_integer, unsigned_integer, floating };

struct Scalar {
    ScalarKind kind = ScalarKind::unsigned_integer;
    std::size_t size = 1;
};

struct Member;

/// A scalar, a vector or a struct. A union stands for its largest member.
struct ValueType {
    std::string name;
    /// With padding; 0 for void and for a type that is only declared.
    std::uint64_t size = 0;
    Scalar scalar;
    /// 1 for a scalar, and 0 for a struct.
    std::size_t components = 0;
    std::vector<Member> members;
};

struct Member {
    std::string name;
    std::uint64_t offset = 0;
    ValueType type;
    /// An array's extents; empty for others.
    std::vector<std::uint64_t> shape;
};

enum class ParameterKind { value, global, constant, local, image, sampler, other };

struct Parameter {
    std::string name;
    Place place;
    ParameterKind kind = ParameterKind::value;
    /// The whole type, as source text.
    std::string spelling;
    /// Of the value, or of the pointee.
    ValueType type;
    /// The kernel promises not to write through it.
    bool is_read_only = false;
    /// One of image_kinds().
    std::string image_kind;
};

struct Signature {
    std::string name;
    Place place;
    std::vector<Parameter> parameters;
    /// Its reqd_work_group_size; empty without one.
    std::vector<std::uint64_t> required_local;
    /// The size of the __local variables that it declares.
    std::uint64_t local_bytes = 0;
    /// "half", "float" or "double", where it stores nothing else in global memory; otherwise empty.
    std::string stored_floats;
};

struct SignatureAnswer {
    /// Those whose parameters Clang understood.
    std::vector<Signature> kernels;
    /// Clang's first error; empty if it accepted the program.
    std::string error;
    Dependencies dependencies;
};

CLPORT_DECLARE_JSON_ENUM(ScalarKind);
CLPORT_DECLARE_JSON(Member);
CLPORT_DECLARE_JSON(ValueType);
CLPORT_DECLARE_JSON(SignatureAnswer);

} // namespace clport
