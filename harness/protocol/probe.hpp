#pragma once

#include "protocol/analysis.hpp"

namespace clport {

struct ProbeError {
    enum class Kind { other, undeclared_name, missing_header, error_directive, syntax };

    Kind kind = Kind::other;
    std::string message;
    /// The name or the header.
    std::string name;
    /// Where it is written, and then where each macro that leads there is used.
    std::vector<Place> places;
};

/// The answer to "probe": Clang's own errors, with no rule run, for trying a guess quickly.
struct ProbeAnswer {
    std::vector<ProbeError> errors;
    Dependencies dependencies;
};

CLPORT_DECLARE_JSON(ProbeError);
CLPORT_DECLARE_JSON(ProbeAnswer);

} // namespace clport
