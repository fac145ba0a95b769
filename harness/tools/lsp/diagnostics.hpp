#pragma once

#include "model/results/check.hpp"
#include "tools/lsp/text.hpp"

namespace clport::lsp {

/// One fault, across targets.
struct Fault {
    std::shared_ptr<const Json> diagnostic;
    Finding finding;
    /// The WorkspaceEdit that mends it; null for none.
    std::shared_ptr<const Json> fix;
};

/// Whether the code after it was not really checked.
bool stops_check(const Finding& finding);

/// By file. The checks' paths are absolute, and files that are not among `documents` are read from the disk.
std::map<std::string, std::vector<Fault>> faults_of(std::vector<Check> checks, const Documents& documents);

} // namespace clport::lsp
