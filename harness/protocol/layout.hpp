#pragma once

// What the analyzer is asked and answers about the structs that host and device share.

#include "protocol/analysis.hpp"

#include <cstdint>

namespace clport {

enum class TypeKind {
    /// Enums too.
    integer,
    floating,
    boolean,
    pointer,
    /// size_t and its kin.
    address_sized,
    bit_field,
    /// An image, a sampler, an event.
    handle,
    vector,
    array,
    structure,
    union_type,
};

/// A type as one compiler lays it out. Inside a struct or union it is also the member that has the type.
struct Layout {
    /// Of the member; empty for a base class, an anonymous member, an element and the outermost type.
    std::string name;
    /// As the source writes it.
    std::string type;
    TypeKind kind = TypeKind::integer;
    /// From the start of what holds it. All measures are in bytes.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    /// Of an array's or vector's elements. A three-vector has 3, and the size of 4.
    std::uint64_t count = 0;
    /// An array or vector has one: its element.
    std::vector<Layout> members;
    /// What a struct or union is called: its typedefs, outermost first, then its tag.
    Strings type_names;
    Place place;
    bool is_unsigned = false;
    /// Whether the program reads the member.
    bool is_read = false;
    /// Whether code outside a C++ class may not name the member.
    bool is_private = false;
    /// Whether an array is a std::array, whose elements offsetof cannot name.
    bool is_wrapped = false;
    /// Whether only its offset and size count.
    bool is_opaque = false;
};

inline bool is_record(const Layout& layout) {
    return layout.kind == TypeKind::structure || layout.kind == TypeKind::union_type;
}

inline bool is_sequence(const Layout& layout) {
    return layout.kind == TypeKind::array || layout.kind == TypeKind::vector;
}

inline bool is_scalar(const Layout& layout) {
    return !is_record(layout) && !is_sequence(layout);
}

/// One struct in one program, or in one host file on one ABI.
struct FoundStruct {
    /// With a problem, it holds no more than the names and the place.
    Layout layout;
    /// How code after the file names it; empty if it cannot.
    std::string spelling;
    /// Why its layout is not known; empty if it is.
    std::string problem;
    /// Whether it is in a namespace, class or function that the question did not name.
    bool is_scoped = false;
};

/// The answer to "kernel_structs", whose request is a Compilation.
struct KernelStructs {
    /// One that is only ever in `__local` arguments is opaque: the host gives its size and never sees its bytes.
    std::vector<FoundStruct> structs;
    /// Names of their members that are macros at the end of the program.
    Strings shadowed_names;
    /// The first error in the program; empty if there is none.
    std::string error;
    Dependencies dependencies;
};

/// The request of "host_structs".
struct HostQuestion {
    std::string file;
    Strings abis;
    /// As in HostSide.
    Strings options;
    std::string folder;
    std::string compile_commands;
    /// The program's. Its folders are searched last, and a macro is used only where the host fails for lack of it.
    Options program_options;
    /// For each struct, the names that it may have, best first.
    std::vector<Strings> wanted;
};

struct HostStructs {
    /// By wanted struct and then by ABI; nothing where the file declares no such type.
    std::vector<std::vector<std::optional<FoundStruct>>> structs;
    /// What had to be assumed to read the file.
    Strings remarks;
    /// Why the question cannot be answered, where the user's input is to blame.
    std::string input_error;
    Place input_error_place;
    Dependencies dependencies;
};

CLPORT_DECLARE_JSON_ENUM(TypeKind);
CLPORT_DECLARE_JSON(Layout);
CLPORT_DECLARE_JSON(FoundStruct);
CLPORT_DECLARE_JSON(KernelStructs);
CLPORT_DECLARE_JSON(HostQuestion);
CLPORT_DECLARE_JSON(HostStructs);

} // namespace clport
