#pragma once

// What the simulator is asked and answers. A pass is one execution of a device script.

#include "protocol/analysis.hpp"
#include "protocol/device_script.hpp"

namespace clport {

/// The request "load".
struct SimulatedProgram {
    Compilation compilation;
    Strings kernels;
};

struct LoadAnswer {
    /// Why the target does not compile the program; empty if it does.
    std::string error;
    /// For each kernel that the simulator cannot run, the cause.
    std::map<std::string, std::string> unsupported;
    /// A hash, which is the same for targets that would run the kernels alike.
    std::string behaviour;
    /// Whether the kernels can tell the size of their work-group.
    bool sees_groups = false;
};

/// One way in which a legal device may differ from the simulator's first pass.
struct Variation {
    Freedom freedom = Freedom::none;
    /// The function of `accuracy`, or the type of `denormals`.
    std::string subject;
    /// Which of the freedom's choices is taken.
    std::int64_t choice = 0;
    /// Applies it only at this many of the `sites`, from the first.
    std::optional<std::size_t> site_count;

    /// Where the program is open to it. A freedom that is not arithmetic has one.
    std::vector<Place> sites;
    /// What holds in the first pass and not here, and what holds here. Each completes "where".
    std::string usual;
    std::string varied;
};

/// Bytes of a buffer that are compared with a reference, so that each must have a defined value.
struct WatchedOutput {
    std::size_t buffer = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// For each byte of an element, 0 if it is padding.
    std::vector<std::uint8_t> is_data;
    /// If the pass is sampled, it sets a byte from here in the second shared memory for each that can still be
    /// compared.
    std::uint64_t known_offset = 0;
};

struct BufferFacts {
    std::string name;
    std::uint64_t element_size = 1;
    bool starts_unset = false;
};

/// The request "pass", which comes with the script's shared memory and a second one.
struct SimulatedPass {
    SimulatedProgram program;
    DeviceScript script;
    /// One for each of the script's buffers.
    std::vector<BufferFacts> buffers;
    /// The size of an element of local memory, at the index that the argument has as its `buffer`.
    std::vector<std::uint64_t> local_elements;
    std::vector<WatchedOutput> outputs;
    Variation variation;
    /// Whether it looks for races, and notes who wrote each byte.
    bool is_watched = true;
    std::uint64_t seed = 0;
    /// The instructions after which work-groups are left out.
    std::uint64_t budget = 0;
};

struct PassAnswer {
    /// What the script needs and the simulator lacks; then nothing else counts.
    std::string unsupported;
    std::vector<Finding> findings;
    /// Where a work-item was when its group alone had used up the budget.
    std::optional<Place> stopped_at;
    /// The launches ended early because of a finding.
    bool was_cut_short = false;
    /// A group was given up halfway, so what it wrote may not be its last word.
    bool has_partial_group = false;
    std::uint64_t instructions = 0;
    /// Of all launches together. The pass is sampled if fewer ran.
    std::uint64_t groups = 0;
    std::uint64_t groups_run = 0;
    /// A hash of all that was read back.
    std::string outputs;
    std::string printed;
    /// Those that could change what this pass executed. Only a pass without a variation lists them.
    std::vector<Variation> variations;

    bool is_sampled() const { return groups_run < groups && !was_cut_short; }
};

/// A hash, which is the same only for equal compilations.
std::string key_of(const Compilation& compilation);

/// Those of "half", "float" and "double" whose denormals may be flushed to zero.
Strings flushed_types(const Target& target, const Options& options);

CLPORT_DECLARE_JSON(SimulatedProgram);
CLPORT_DECLARE_JSON(LoadAnswer);
CLPORT_DECLARE_JSON(Variation);
CLPORT_DECLARE_JSON(SimulatedPass);
CLPORT_DECLARE_JSON(PassAnswer);

} // namespace clport
