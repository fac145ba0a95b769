#pragma once

#include "cli/command.hpp"

namespace clport {

/// Build options, targets, -j, --timeout and --no-cache.
void declare_build_arguments(Arguments& arguments, Settings& settings);

/// PATH and the above.
void declare_program_arguments(Arguments& arguments, Settings& settings);

/// --host and --host-abi.
void declare_host_arguments(Arguments& arguments, Settings& settings);

/// --device and --icd.
void declare_device_arguments(Arguments& arguments, Settings& settings);

/// All of the above, with --no-devices, --simulate, --only and --shard: what decides which checks there are.
void declare_plan_arguments(Arguments& arguments, Settings& settings);

/// The command line that gives the same checks with the same verdicts, without outputs and filters.
Strings command_for(const std::string& command, const Settings& settings);

} // namespace clport
