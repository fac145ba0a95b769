#pragma once

// What a legal device may do otherwise than the first pass, and how each freedom changes a pass.

#include "backends/simulator/machine/geometry.hpp"
#include "protocol/simulation.hpp"

namespace clport::simulator {

/// The program's code as the variation has it.
std::vector<Instruction> varied_code(const Program& program, const Variation& variation);

Geometry geometry_of(const ScriptLaunch& launch, const Kernel& kernel, const Target& target,
                     const Variation& variation);

/// Those that could change a first pass which executed these blocks.
std::vector<Variation> variations_of(const Program& program, const SimulatedPass& pass,
                                     const std::vector<std::uint8_t>& blocks_run, bool has_overflowed);

/// Whether what the instruction does may depend on the size of a work-group, and on that of a sub-group.
bool sees_groups(const Program& program, const Instruction& instruction);
bool sees_sub_groups(const Program& program, const Instruction& instruction);

/// The sizes of a sub-group that are tried, the first pass's first.
std::vector<std::uint64_t> sub_group_sizes(const Target& target);

} // namespace clport::simulator
