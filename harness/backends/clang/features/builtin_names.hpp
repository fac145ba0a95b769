#pragma once

// Where a name comes from that some target builds in.

#include "backends/clang/parsing/parse.hpp"

namespace clport {

inline const std::string any_subgroups = "cl_khr_subgroups|cl_intel_subgroups";

/// Whether this parse's target has a built-in function of that name.
bool has_builtin_function(const Parse& parse, std::string_view name);

/// OpenCL C 3.0 with every standard feature and extension, and no program.
const Parse& fullest_dialect();

/// Whether it is a function, type, constant, macro or keyword of the fullest dialect.
bool is_standard_name(std::string_view name);

/// The entry of `requires` that brings a standard name which not all targets have, such as "cl_khr_fp16" for half4.
std::string requirement_of(std::string_view name);

/// The vendor whose prefix a built-in, attribute or extension has, as in the names of extensions: "amd", "nv", "qcom".
/// Empty for none.
std::string vendor_of(std::string_view name);

/// The extension that brings a vendor's built-in or attribute; empty where that is not known.
std::string extension_of(std::string_view name);

/// Whether it is a macro by which a target announces an extension or a feature.
bool is_feature_macro(std::string_view name);

} // namespace clport
