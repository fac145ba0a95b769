#pragma once

#include "engine/plan/job.hpp"
#include "engine/schedule/workbench.hpp"
#include "protocol/layout.hpp"

namespace clport {

/// The host's declaration of a struct on one ABI.
struct HostLayout {
    std::string abi;
    FoundStruct found;
};

/// A kernel's struct with its partners: none, or at least one on every ABI, if only to say why it is not known there.
struct Pairing {
    FoundStruct device;
    std::vector<HostLayout> hosts;
    /// Whether it is only inside another struct, which has no partner.
    bool is_nested = false;
};

struct Pairings {
    /// The shared structs in their order, then the nested ones that have partners.
    std::vector<Pairing> all;
    /// The host files that pair with nothing here.
    Strings idle_files;
    /// What had to be assumed to read the host files.
    Strings remarks;
};

/// Marks the fields that the pairs call opaque, at any depth. Throws InputError for one that a struct lacks.
void mark_opaque_fields(Layout& layout, const std::vector<StructPair>& pairs);

/// Whether `layout` is or holds the kernel's struct of `pair`.
bool uses_pair(const Layout& layout, const StructPair& pair);

/// Finds the host's declarations of `structs`. Throws InputError.
Pairings pair_with_host(const std::vector<FoundStruct>& structs, const HostSide& host, const Options& program_options,
                        Workbench& bench);

} // namespace clport
