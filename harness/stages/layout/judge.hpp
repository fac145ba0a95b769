#pragma once

#include "stages/layout/pairing.hpp"

namespace clport {

/// Compares one struct with its partners, and a device's with `predicted` unless that is null. Adds a LayoutReport to
/// `check`, and the findings at places that have none yet. `kind` is that of the struct's own LayoutSide.
void judge_struct(const Pairing& pairing, const Layout* predicted, const std::string& kind, Check& check);

/// Adds to the report what the host's own build can assert.
void add_demands(const Pairing& pairing, const HostSide& host, LayoutReport& report);

} // namespace clport
