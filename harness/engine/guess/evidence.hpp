#pragma once

// What the host's code says about one program.

#include "engine/guess/reading/uses.hpp"
#include "engine/guess/surroundings.hpp"

#include <map>
#include <set>

namespace clport::guess {

struct SeenMacro {
    const embedded::HostMacro* macro;
    /// The host's file holds the program, or names it or one of its kernels.
    bool is_related = false;
    bool is_in_build_file = false;
};

class Evidence {
public:
    Evidence(const Program& program, const Surroundings& around);

    /// The nearest to the program first.
    const std::vector<SeenMacro>& macros_named(const std::string& name) const;
    bool has_related_macros() const { return !related_.empty(); }
    /// Whether the related sources have another set of options, which may be the program's.
    bool passes_options_besides(int group) const;
    const std::vector<Assumption>& flags() const { return flags_; }
    /// Whether a host's file has the name as a string of its own.
    bool is_named(const std::string& name) const;

    /// It has no file if the host keeps #include lines.
    Place place_that_drops_includes() const;

    /// What to try for a macro: the host's values, and then those that fit its uses.
    std::vector<Assumption> macro_candidates(const std::string& name, const Uses& uses) const;
    std::vector<Assumption> hole_candidates(const embedded::Hole& hole, const Unit& unit, const Uses& uses) const;

    /// The host's joins that have the program in them, sums first.
    const std::vector<const Join*>& joins() const { return joins_; }

private:
    const Surroundings& around_;
    /// Where the program ends.
    Place end_;
    /// The related files that set macros.
    std::set<const embedded::HostHints*> related_;
    /// Ranked when they are first asked for, since a project may have thousands.
    mutable std::map<std::string, std::vector<SeenMacro>> macros_;
    std::vector<Assumption> flags_;
    std::vector<const Join*> joins_;
};

bool is_constant(const embedded::HostMacro& macro);

/// The assumption that the program is built with a constant macro of the host's.
Assumption as_passed(const embedded::HostMacro& macro, Footing footing);

} // namespace clport::guess
