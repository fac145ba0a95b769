#pragma once

// The whole JSON library: for .cpp files only. Headers include model/json_fwd.hpp.

#include "model/json_fwd.hpp"

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value) {
        value = in.is_null() ? std::nullopt : std::optional<T>(in.template get<T>());
    }
};

namespace clport {

template <class T>
void read_member(const Json& json, const char* key, T& member) {
    if (const auto found = json.find(key); found != json.end())
        found->get_to(member);
}

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace clport

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CLPORT_WRITE_MEMBER(member) json[#member] = value.member;
#define CLPORT_READ_MEMBER(member) read_member(json, #member, value.member);
#define CLPORT_FOR_MEMBERS(action, ...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(action, __VA_ARGS__))

/// An object with one key for each member. A missing key leaves the member's default.
#define CLPORT_DEFINE_JSON(Type, ...)                                                                                  \
    void to_json(Json& json, const Type& value) {                                                                      \
        CLPORT_FOR_MEMBERS(CLPORT_WRITE_MEMBER, __VA_ARGS__)                                                           \
    }                                                                                                                  \
    void from_json(const Json& json, Type& value) {                                                                    \
        CLPORT_FOR_MEMBERS(CLPORT_READ_MEMBER, __VA_ARGS__)                                                            \
    }

/// An enum whose values count from 0, as the strings that follow. Also defines `name_of`.
#define CLPORT_DEFINE_JSON_ENUM(Type, ...)                                                                             \
    static const std::vector<std::string> names_of_##Type{__VA_ARGS__};                                                \
    const std::string& name_of(Type value) {                                                                           \
        return names_of_##Type.at(static_cast<std::size_t>(value));                                                    \
    }                                                                                                                  \
    void to_json(Json& json, const Type& value) {                                                                      \
        json = name_of(value);                                                                                         \
    }                                                                                                                  \
    void from_json(const Json& json, Type& value) {                                                                    \
        const auto found = std::find(names_of_##Type.begin(), names_of_##Type.end(), json.get<std::string>());         \
        if (found == names_of_##Type.end())                                                                            \
            throw std::invalid_argument(json.dump() + " is not a valid " #Type);                                       \
        value = static_cast<Type>(found - names_of_##Type.begin());                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)
