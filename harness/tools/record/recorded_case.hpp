#pragma once

#include "capture/format/capture.hpp"
#include "protocol/signature.hpp"

#include <functional>
#include <stdexcept>

namespace clport {

/// A launch that no case can describe; its message is the reason.
class CannotReplay : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A case file's lines, in the parts that are decided at different times.
struct RecordedCase {
    std::string heading;
    /// Why it must not count; empty if it does.
    std::string skip;
    std::string arguments;
    std::string expectations;

    std::string text() const;
};

/// The program, the kernel and the sizes. A launch with an obstacle is skipped.
RecordedCase case_heading(const CapturedLaunch& launch, const std::string& program);

/// Stores a file of a case, and gives its path from the case file.
using DataWriter = std::function<std::string(const std::string& name, std::string_view bytes)>;

/// Adds the arguments and the expectations from `data`, the launch's data file. A launch that never ended keeps its
/// inputs, and is skipped. Throws CannotReplay, before anything is written.
void add_data(RecordedCase& recorded, const CapturedLaunch& launch, const Signature& kernel, std::string_view data,
              const DataWriter& write);

} // namespace clport
