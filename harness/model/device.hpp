#pragma once

#include "model/target.hpp"

#include <map>

namespace clport {

/// One ICD, and how to start the worker that loads it and no other.
struct Driver {
    /// Unique among this run's drivers, such as "pocl".
    std::string name;
    /// The .icd file, if there is one.
    std::string icd_file;
    std::string library;
    std::map<std::string, std::string> environment;
};

/// A driver that offers no device, with the cause.
struct DriverProblem {
    std::string driver;
    std::string cause;
    /// It hung or crashed, where others only failed to load or had nothing to offer.
    bool broken = false;
};

/// Where a device is found inside its driver's worker.
struct DeviceAddress {
    int platform = 0;
    int device = 0;
};

struct Device {
    /// Unique, and the same from run to run, such as "pocl-cpu-0".
    std::string id;
    std::string name;
    std::string platform;
    std::string vendor;
    /// "cpu", "gpu", "accelerator", "custom", or "simulator" for one that claims every type.
    std::string type;
    /// The API version, as the device reports it.
    std::string version;
    std::string driver_version;
    /// The language that the device reports, which may be older than the one it compiles.
    std::string reported_c_version;
    Driver driver;
    DeviceAddress address;
    std::uint64_t max_allocation = 0;
    /// Those of "half", "float" and "double" whose denormals the device does not promise to keep.
    Strings flushes_denormals;
    /// Describes this device, under its id and with the language that it really compiles.
    Target target;
};

CLPORT_DECLARE_JSON(Driver);
CLPORT_DECLARE_JSON(DriverProblem);
CLPORT_DECLARE_JSON(DeviceAddress);
CLPORT_DECLARE_JSON(Device);

} // namespace clport
