#include "output/layout_asserts.hpp"

#include "support/hash.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr std::string_view banner = "/* Written by clport layout --emit-asserts.";

constexpr std::string_view opening = R"( Include it after the host's declarations of these structs. */
#pragma once
#include <stddef.h>
#ifdef __cplusplus
#include <type_traits>
#define CLPORT_IS_FLOATING(member) std::is_floating_point<std::decay<decltype(member)>::type>::value
#else
#include <assert.h>
#define CLPORT_IS_FLOATING(member) _Generic((member), float: 1, double: 1, default: 0)
#endif
)";

/// What the checks demand of one member; more than one thing where they disagree.
using Alternatives = std::vector<HostDemand>;

void add_demands(std::vector<Alternatives>& members, const std::vector<HostDemand>& demands) {
    for (const HostDemand& demand : demands) {
        const auto known = std::ranges::find(members, demand.member, [](auto& member) { return member[0].member; });
        add_once(known != members.end() ? *known : members.emplace_back(), demand);
    }
}

std::string asserts_for(const std::string& type, const std::string& alias, const HostDemand& demand) {
    const std::string name = type + (demand.member.empty() ? "" : "." + demand.member);
    const auto line = [&](const std::string& condition, const std::string& claim) {
        return fmt::format("static_assert({}, \"the kernel's {} {}\");\n", condition, name, claim);
    };
    const std::string member = demand.member.empty() ? alias : fmt::format("(({}*)0)->{}", alias, demand.member);
    std::string text;
    if (!demand.member.empty()) {
        text += line(fmt::format("offsetof({}, {}) == {}", alias, demand.member, demand.offset),
                     fmt::format("is at offset {}", demand.offset));
    }
    if (demand.size != 0)
        text += line(fmt::format("sizeof({}) == {}", member, demand.size), "takes " + counted(demand.size, "byte"));
    if (demand.kind == "floating")
        text += line(fmt::format("CLPORT_IS_FLOATING({})", member), "is a floating-point number");
    if (demand.kind == "integer")
        text += line(fmt::format("!CLPORT_IS_FLOATING({})", member), "is an integer");
    return text;
}

std::string asserts_for(const std::string& type, const std::vector<Alternatives>& members) {
    // A comma in a template's arguments would split those of offsetof.
    const std::string alias = contains(type, ",") ? "clport_" + hash_of(type).substr(0, 8) : type;
    std::string text = alias == type ? "\n" : fmt::format("\ntypedef {} {};\n", type, alias);
    for (const Alternatives& member : members) {
        if (member.size() == 1)
            text += asserts_for(type, alias, member.front());
        else
            text += fmt::format("/* Targets or variants disagree on {} {}; choose one with --only. */\n", type,
                                member.front().member);
    }
    return text;
}

} // namespace

std::string layout_asserts(const Results& results) {
    std::map<std::string, std::vector<Alternatives>> types;
    for (const Check& check : results.checks) {
        for (const LayoutReport& report : check.layouts) {
            if (!report.host_spelling.empty())
                add_demands(types[report.host_spelling], report.demands);
        }
    }
    std::string text = fmt::format("{}{}", banner, opening);
    for (const auto& [type, members] : types)
        text += asserts_for(type, members);
    return text + "\n#undef CLPORT_IS_FLOATING\n";
}

void require_asserts_writable(const fs::path& file) {
    require_writable(file);
    if (fs::is_regular_file(file) && fs::file_size(file) > 0 && !contains(read_bytes(file), banner))
        throw InputError({file}, "--emit-asserts would replace this file, which it did not write");
}

} // namespace clport
