#include "stages/layout/suggestion.hpp"

#include "stages/layout/fields.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

// No host aligns a type more strictly than a device does. So once every gap of the device's layout is a member, no
// compiler has a reason to add one, and no attribute or pragma is needed.

namespace clport {
namespace {

/// A type in the suggested declarations.
struct Rewritten {
    /// What stands before a member's name, and after it.
    std::string base;
    std::string extents;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
};

class Rewriter {
public:
    /// `prefix` goes before each of OpenCL's own types.
    explicit Rewriter(std::string prefix) : prefix_(std::move(prefix)) {}

    std::string declarations(const Layout& record) {
        rewrite(record, "");
        return text_;
    }

private:
    Rewritten rewrite(const Layout& type, const std::string& indent) {
        if (is_scalar(type))
            return scalar(type);
        if (is_record(type))
            return type.type_names.empty() ? body(type, indent) : named_record(type);
        Rewritten whole = rewrite(type.members.front(), indent);
        if (type.kind == TypeKind::array) {
            whole.extents.insert(0, type.count == 0 ? "[]" : fmt::format("[{}]", type.count));
            whole.size *= type.count;
        } else {
            whole.base += std::to_string(type.count);
            whole.alignment = whole.size *= type.count == 3 ? 4 : type.count;
        }
        return whole;
    }

    Rewritten scalar(const Layout& type) const {
        static const std::map<std::uint64_t, std::string> integers{{1, "char"}, {2, "short"}, {4, "int"}, {8, "long"}};
        static const std::map<std::uint64_t, std::string> floats{{2, "half"}, {4, "float"}, {8, "double"}};
        const bool is_number = type.kind == TypeKind::integer || type.kind == TypeKind::floating;
        const auto& names = type.kind == TypeKind::floating ? floats : integers;
        std::uint64_t size = is_number && names.contains(type.size) ? type.size : 8;
        if (type.kind == TypeKind::boolean)
            size = 1;
        return {prefix_ + (type.is_unsigned ? "u" : "") + names.at(size), "", size, size};
    }

    Rewritten named_record(const Layout& record) {
        const std::string name = struct_name(record);
        if (const auto known = records_.find(name); known != records_.end())
            return known->second;
        // The tag keeps `struct Name` valid in code that writes it so.
        Rewritten rewritten = body(record, "", record.type_names.back() + " ");
        text_ += fmt::format("typedef {} {};\n", std::exchange(rewritten.base, name), name);
        return records_[name] = rewritten;
    }

    Rewritten body(const Layout& record, const std::string& indent, const std::string& tag = "") {
        const bool is_union = record.kind == TypeKind::union_type;
        const std::string inner = indent + "    ";
        Rewritten whole{fmt::format("{} {}{{\n", name_of(record.kind), tag)};
        const auto pad_to = [&](std::uint64_t alignment) {
            const std::uint64_t gap = (alignment - whole.size % alignment) % alignment;
            whole.size += gap;
            if (gap != 0)
                whole.base +=
                    fmt::format("{}{}uchar {}[{}];\n", inner, prefix_, pad_name(record), is_union ? whole.size : gap);
        };
        for (const Layout& member : record.members) {
            const Rewritten type = rewrite(member, inner);
            whole.alignment = std::max(whole.alignment, type.alignment);
            if (!is_union)
                pad_to(member.kind == TypeKind::array && member.count == 0 ? whole.alignment : type.alignment);
            whole.base +=
                fmt::format("{}{}{}{}{};{}\n", inner, type.base, member.name.empty() ? "" : " ", member.name,
                            type.extents, member.kind == TypeKind::pointer ? " /* an index into a buffer */" : "");
            whole.size = is_union ? std::max(whole.size, type.size) : whole.size + type.size;
        }
        pad_to(whole.alignment);
        whole.base += indent + "}";
        return whole;
    }

    std::string pad_name(const Layout& record) {
        const std::vector<Field> members = named_members({&record});
        std::string name;
        do
            name = fmt::format("pad{}", pads_++);
        while (std::ranges::count(members, name, &Field::path) != 0);
        return name;
    }

    std::string prefix_;
    std::string text_;
    std::map<std::string, Rewritten> records_;
    int pads_ = 0;
};

} // namespace

std::string suggest_declarations(const Layout& device) {
    return fmt::format("#ifdef __OPENCL_VERSION__\n{}#else\n#include <CL/cl_platform.h>\n{}#endif\n",
                       Rewriter("").declarations(device), Rewriter("cl_").declarations(device));
}

} // namespace clport
