#pragma once

#include "stages/layout/fields.hpp"

#include <stdexcept>

namespace clport {

/// The first place at which the kernel's layout of a struct and another part ways.
struct Difference {
    Field device;
    /// The other side's field; the whole struct where it has none there.
    Field other;
    /// They complete "Body.mass ... in the kernel, but ... on the host".
    std::string device_fact;
    std::string other_fact;
};

/// Two layouts cannot be compared in a reasonable time.
class TooIntricate : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Whether the host has every number that the kernel has, at the same offset and of the same size and kind, with
/// members of the same name in the same place, and in a struct of the same size. Throws TooIntricate.
std::optional<Difference> compare_with_host(const Layout& device, const Layout& host);

/// Each member that differs, as far as they can be told apart, and then the size. Throws TooIntricate.
std::vector<Difference> all_differences(const Layout& device, const Layout& host);

/// Whether two layouts of one declaration are the same in every measure.
std::optional<Difference> compare_measures(const Layout& measured, const Layout& predicted);

} // namespace clport
