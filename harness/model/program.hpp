#pragma once

#include "model/host_side.hpp"
#include "model/options.hpp"
#include "model/target.hpp"

#include <memory>

namespace clport {

/// Options that the application picks by device. Empty conditions match everything.
struct When {
    Strings has;
    std::string vendor;
    std::string type;
    /// May hold "{c_version}".
    Options options;
};

/// Source files plus options, as an application hands them to the driver: one variant of one entry or file.
struct Program {
    /// The entry's name in the project file; may be empty.
    std::string name;
    /// The listed variant and the matrix's values, such as "half,N=4"; may be empty.
    std::string variant;
    /// Absolute paths, joined in order after the preludes. The last is the subject.
    Strings sources;
    Strings preludes;
    /// Names in #include lines that are there only for editors, and that the application drops.
    Strings ignored_includes;
    Options options;
    Strings requirements;
    std::vector<When> when;
    /// Each name in its `requires` and `has`.
    std::vector<StatedText> stated_requirements;
    /// Where they differ from the run's.
    std::vector<Target> targets;
    HostSide host;
    /// Rules that a known-bad program must raise.
    Strings expected_rules;
};

} // namespace clport
