#pragma once

// The two ways to keep to a part of a plan. Neither changes the verdict of a check that it keeps.

#include "engine/plan/plan.hpp"

namespace clport {

/// Deals the programs' files out in turn, so that all of a file's variants and cases stay together.
void keep_shard(Plan& plan, Shard shard);

/// Keeps the jobs with these ids, and their witnesses. Throws InputError for an id that the plan lacks.
void keep_only(Plan& plan, const Strings& wanted);

} // namespace clport
