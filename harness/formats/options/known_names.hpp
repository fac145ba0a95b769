#pragma once

// The names that a slip in `requires`, `has` or the options is measured against.

#include "support/text.hpp"

namespace clport {

/// The extensions of Khronos's registry and of the vendors, and the features of OpenCL C 3.0.
const Strings& known_features();

/// The build options of the specification, without any "=VALUE".
const Strings& standard_options();

/// Those of the vendors that have a fixed name.
const Strings& vendors_options();

/// The vendors whose drivers take an option that is not standard, as `vendor` in a `when` names them; none if clport
/// knows of none.
Strings vendors_of_option(const std::string& option);

/// Those whose options clport knows.
const Strings& vendors_with_known_options();

} // namespace clport
