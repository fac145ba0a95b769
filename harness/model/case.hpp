#pragma once

#include "model/program.hpp"

namespace clport {

/// How a case names its program: by `source`, or by `name` in the project file.
struct ProgramChoice {
    /// Absolute.
    std::string source;
    std::string name;
    /// Empty for all.
    std::string variant;
    /// Of the key that made the choice.
    Place place;
};

/// Launches, inputs and expected outputs, at one point of the case's matrix.
struct Case {
    /// Absolute.
    std::string file;
    /// Unique in its file, with the matrix's values.
    std::string name;
    ProgramChoice program;
    /// Added to the program's.
    Options options;
    Strings requirements;
};

} // namespace clport
