#pragma once

#include "engine/plan/devices.hpp"
#include "engine/plan/job.hpp"
#include "engine/plan/subjects.hpp"

#include <functional>

namespace clport {

struct PlannedJob : Job {
    /// The index of its program in `subjects.all`.
    std::size_t subject = 0;
    /// It was not asked for, and is carried out only because another job's verdict depends on it.
    bool is_witness = false;
};

/// The checks that a command asks for: programs and cases, crossed with targets and devices.
struct Plan {
    Subjects subjects;
    /// A program's jobs follow each other, first those on targets and then device by device.
    std::vector<PlannedJob> jobs;
    std::vector<Target> targets;
    FoundDevices devices;
    std::optional<Shard> shard;
    /// --only or --shard has left jobs out.
    bool is_partial = false;
    /// The groups of the cases that were asked for, and have no job for want of a device.
    Strings unplanned_cases;
};

/// Takes out the subjects that the caller does not want. It sees them before the guesses, which are most of a plan's
/// cost.
using Focus = std::function<void(Subjects&)>;

/// Runs none of a project's code. Throws InputError and Cancelled.
Plan make_plan(Request& request, const Focus& focus = {});

} // namespace clport
