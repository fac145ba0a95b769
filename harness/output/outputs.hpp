#pragma once

#include "model/results.hpp"
#include "support/files.hpp"

namespace clport {

/// Where results go besides the terminal. An empty path asks for nothing.
struct OutputFiles {
    std::string results;
    std::string html;
    std::string junit;
    std::string sarif;
};

/// Throws InputError for an output that could not be written later.
void check_outputs(const OutputFiles& files);

/// Writes each file atomically. On GitHub Actions it also prints annotations and adds to the job summary.
void write_outputs(const Results& results, const OutputFiles& files);

} // namespace clport
