#pragma once

// The sentences that say what a recording lacks.

#include "capture/format/tally.hpp"

namespace clport {

/// "1 launch", "2 launches".
std::string launches_in_words(std::uint64_t count);

/// The names of those of `launched` that are the program's own.
Strings kernels_of(const CapturedProgram& program, const std::vector<CapturedKernel>& launched);

/// Such as "the program of blur and sharpen".
std::string program_title(const CapturedProgram& program, const std::vector<CapturedKernel>& launched);

/// Names those of `programs` that were not made from source, and the kernels that belong to no known program.
Strings without_source(const std::vector<CapturedProgram>& programs, const std::vector<CapturedKernel>& launched);

/// Counts the launches of `kernels` that the settings passed over, and names a choice of kernels that matched none.
Strings launches_left_out(const CaptureSettings& settings, const std::vector<CapturedKernel>& kernels,
                          const std::vector<CapturedLaunch>& kept, const Tally& tally);

} // namespace clport
