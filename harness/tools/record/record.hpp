#pragma once

#include "support/text.hpp"

namespace clport {

struct RecordRequest {
    Strings command;
    std::string folder;
    /// Shell patterns; empty for all kernels.
    Strings kernels;
    Strings excluded_kernels;
    unsigned launches = 3;
    bool keeps_smallest = false;
    double max_mebibytes = 256;
    bool programs_only = false;
    bool no_replay = false;
};

struct RecordOutcome {
    /// The application's, as waitpid gives it.
    int wait_status = 0;
    /// Whether a project was written.
    bool has_project = false;
    /// For the user: what was recorded or why nothing was, and then what was left out or marked.
    Strings summary;
};

/// Runs the application and writes its project. Throws InputError, where it can before the application starts. Call
/// it before any thread starts.
RecordOutcome record(const RecordRequest& request);

} // namespace clport
