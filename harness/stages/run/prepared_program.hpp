#pragma once

#include "engine/schedule/workbench.hpp"
#include "protocol/signature.hpp"
#include "stages/build/driver_program.hpp"

namespace clport {

/// A case needs what the device lacks, or meets a known limit of its driver. The check is skipped, with the message.
class Skipped : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A case needs a device besides its own, and that is not installed.
class DeviceAbsent : public Skipped {
public:
    using Skipped::Skipped;
};

/// A program as one device compiles it.
struct PreparedProgram {
    Device device;
    Compilation compilation;
    DriverProgram driver;
    std::vector<Signature> kernels;
    /// Clang's first error; empty if it accepted the program.
    std::string error;
    /// What the device would need for Clang to accept it; empty if that is not the cause.
    Strings lacking;
};

/// The last one is kept for each thread, so that a program's cases share one parse.
std::shared_ptr<const PreparedProgram> prepare_program(const Program& program, const Device& device, Workbench& bench);

} // namespace clport
