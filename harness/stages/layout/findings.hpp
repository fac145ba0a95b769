#pragma once

// The wording of the rule struct-layout. Every message starts with the struct's name.

#include "stages/layout/compare.hpp"

namespace clport {

struct HostDifference : Difference {
    std::string abi;
};

/// One for each member of a kernel's struct, at any depth, that no host can share.
std::vector<Finding> unshareable_findings(const Layout& device);

/// At the field of the first of `differences`, and naming them all.
Finding host_finding(const std::string& name, const std::vector<HostDifference>& differences);

/// One for each distinct difference, for the `further` of a host_finding.
std::vector<Finding> single_findings(const std::string& name, const std::vector<HostDifference>& differences);

/// For a device that does not lay a struct out as its target predicts.
Finding prediction_finding(const std::string& name, const Difference& difference);

/// Ends the hint with the declarations, or with where to find them if they are long.
void add_suggestion(Finding& finding, const std::string& declarations);

} // namespace clport
