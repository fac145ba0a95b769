#pragma once

#include "stages/layout/fields.hpp"

namespace clport {

/// Whether the host's scalar holds the same value in the same bytes. Signedness moves no byte, and does not count.
bool is_same_scalar(const Layout& device, const Layout& host);

/// The first scalar of `device` for which `host` has no equal at its offset, whatever the names and the nesting.
/// Padding and opaque members need none. Throws TooIntricate.
std::optional<Field> first_uncovered(const Field& device, const Field& host);

/// The scalar of `field` that holds the byte at `offset`; nothing in padding.
std::optional<Field> scalar_at(const Field& field, std::uint64_t offset);

} // namespace clport
