#pragma once

#include "model/device.hpp"

namespace clport {

struct FoundDrivers {
    std::vector<Driver> drivers;
    /// .icd files that name no library.
    std::vector<DriverProblem> problems;
    /// The names of the drivers that came from --icd.
    Strings added;
};

/// Where the ICD loader looks: OCL_ICD_VENDORS, OPENCL_VENDOR_PATH or the system's folder.
std::string vendors_location();

/// The drivers that the ICD files offer, then those of `icds`, then those that a selector switches on. Each library
/// comes once. Throws InputError for an entry of `icds` that does not exist.
FoundDrivers find_drivers(const Strings& icds, const Strings& selectors);

} // namespace clport
