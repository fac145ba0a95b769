#pragma once

#include "model/target.hpp"

#include <set>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace clport {

using TargetLimit = std::optional<std::uint64_t> Target::*;

/// What an answer takes from its target that could be otherwise on a richer one: one with at least the same language
/// version, extensions and features. The answer holds for each richer target that agrees in these points.
struct Reliance {
    /// It holds for no other target.
    bool on_everything = false;
    bool on_address_bits = false;
    /// On a pointer with no address space being private, and not generic.
    bool on_private_pointers = false;
    /// On the built-in functions having no more overloads.
    bool on_overloads = false;
    /// What was asked for and found lacking.
    std::set<std::string> lacking_features;
    std::set<int> lacking_versions;
    /// Amounts that were found within a limit.
    std::vector<std::pair<TargetLimit, std::uint64_t>> demands;
    /// The functions that gave rise to any of this, or whose findings depend on their callers.
    std::set<const clang::FunctionDecl*> functions;
};

} // namespace clport
