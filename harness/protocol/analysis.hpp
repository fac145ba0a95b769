#pragma once

// What the analyzer is asked and answers about a program's source. Every request is a Compilation.

#include "model/finding.hpp"
#include "protocol/compilation.hpp"

namespace clport {

/// What an answer depends on besides its request, so that it can be cached.
struct Dependencies {
    /// Absolute paths of the files that were read.
    Strings read;
    /// Absolute paths that were tried and did not exist.
    Strings absent;
};

/// The answer to "lint". It holds advice too, which the engine drops unless it was asked for.
struct LintAnswer {
    std::vector<Finding> findings;
    /// Why the program cannot be judged on this target; empty if it can.
    std::string unchecked;
    Strings kernels;
    /// Whether Clang accepted the program.
    bool parses = false;
    /// What the `needs-configuration` finding names.
    Strings missing_macros;
    Strings missing_headers;
    /// The entries of `requires` that a finding offers.
    Strings offered_requirements;
    /// Literals that meet a declared double in this compilation, which `clport fix` must leave alone.
    std::vector<Place> unsafe_to_fix;
    Dependencies dependencies;
};

CLPORT_DECLARE_JSON(Dependencies);
CLPORT_DECLARE_JSON(LintAnswer);

} // namespace clport
