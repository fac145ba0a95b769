#pragma once

#include <nlohmann/json_fwd.hpp>

namespace clport {
using Json = nlohmann::json;
} // namespace clport

/// Declares the conversions that CLPORT_DEFINE_JSON, in model/json.hpp, defines.
#define CLPORT_DECLARE_JSON(Type)                                                                                      \
    void to_json(Json& json, const Type& value);                                                                       \
    void from_json(const Json& json, Type& value) // NOLINT(bugprone-macro-parentheses)

#define CLPORT_DECLARE_JSON_ENUM(Type)                                                                                 \
    const std::string& name_of(Type value);                                                                            \
    CLPORT_DECLARE_JSON(Type)
