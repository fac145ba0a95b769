#pragma once

// What a kernel's code tells of how it is launched.

#include "backends/simulator/made_up/dependence.hpp"

namespace clport::simulator {

struct AxisUse {
    bool has_local_id = false;
    bool has_group_id = false;
    bool has_global_id = false;
    /// The sizes of a group that its constants suggest, the likeliest first.
    std::vector<std::uint64_t> sizes;

    bool is_asked() const { return has_local_id || has_group_id || has_global_id; }
};

/// What an integer input is for.
struct Role {
    enum class Kind : std::uint8_t {
        other,
        /// An id is compared with it, or the next axis's id is multiplied by it.
        extent,
        /// The third axis's id is multiplied by it.
        plane,
        group_size,
        group_count,
        /// It is taken off an extent.
        margin,
        offset
    };

    Kind kind = Kind::other;
    unsigned axis = 0;
};

struct Reading {
    unsigned dimensions = 1;
    std::array<AxisUse, 3> axes;
    bool sees_groups = false;
    bool sees_sub_groups = false;
    /// Or another collective function.
    bool has_barrier = false;
    /// One for each input.
    std::vector<Role> roles;
    /// All that decides a branch, and all that enters an address.
    Influences decisive;
    Influences addressing;
    /// For each parameter, what its made-up data consists of; for an image, a pixel's channel type is in `channels`.
    std::vector<ValueType> elements;
    std::map<std::size_t, std::string> channels;
    /// The instructions that may write to a global buffer or an image.
    std::vector<Position> output_writes;
};

Reading read_kernel(const Program& program, const Signature& signature, const Dependence& dependence);

/// The constants that the way to a register's value compares with, or masks by.
struct Landmarks {
    std::vector<double> integers;
    std::vector<double> reals;
};

Landmarks landmarks_of(Register value, const Program& program, const Dependence& dependence);

} // namespace clport::simulator
