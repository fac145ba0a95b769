#pragma once

#include "backends/simulator/builtins/builtins.hpp"

namespace clport::simulator {

/// The functions of cl_khr_subgroup_ballot that give or take a uint4 with one bit for each work-item.
Lowered lower_sub_group_mask(Emitter& emitter, const Call& call);

} // namespace clport::simulator
