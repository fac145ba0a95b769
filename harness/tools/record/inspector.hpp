#pragma once

#include "engine/schedule/workbench.hpp"
#include "tools/record/recorded_case.hpp"
#include "tools/record/recorded_program.hpp"

namespace clport {

/// Answers what a capture does not tell, through the analyzer and the devices that are installed here.
class Inspector {
public:
    /// The installed device that the application used; null if clport cannot reach it.
    const Device* installed(const CapturedDevice& captured);

    /// What keeps separately compiled sources from being one: Clang's errors about names that are declared twice,
    /// with their files relative to the program's folder. Throws WorkerFailure.
    std::vector<Finding> clashes(const RecordedProgram& program, const CapturedDevice& device);

    /// Throws CannotReplay where the kernel's signature cannot be had.
    Signature signature(const RecordedProgram& program, const CapturedLaunch& launch);

private:
    fs::path staged(const RecordedProgram& program);
    Compilation compilation(const RecordedProgram& program, const CapturedDevice& device);

    /// By selector.
    std::map<std::string, std::vector<Device>> devices_;
    /// By a program's fingerprint and a device's name.
    std::map<std::string, SignatureAnswer> signatures_;
    Session session_;
    Request request_{session_, {.no_cache = true}};
    Workbench& bench_ = request_.bench();
};

} // namespace clport
