#pragma once

// The free choices of a launch, and the launch that they make together with a project's hint.

#include "backends/simulator/machine/geometry.hpp"
#include "backends/simulator/made_up/reading.hpp"
#include "protocol/made_up.hpp"

namespace clport::simulator {

/// A kernel with all that is known of it before it runs.
struct Subject {
    const Program& program;
    const ExploreQuestion& question;
    Dependence dependence;
    Reading reading;

    Subject(const Program& program, const ExploreQuestion& question);

    const Signature& signature() const { return question.kernel; }
    const Kernel& kernel() const { return program.kernels.at(question.kernel.name); }
    /// Null where the project says nothing of this parameter or input.
    const ArgumentHint* hint_for(const std::string& name) const;
    const ArgumentHint* hint_for_input(std::size_t input) const { return hint_for(dependence.inputs()[input].name); }
    bool has_fixed_group() const { return !question.kernel.required_local.empty() || !question.hint.local.empty(); }
};

/// An input's value. One that is counted from a size of the launch follows it.
struct Choice {
    enum class Base : std::uint8_t {
        zero,
        global_size,
        plane,
        local_size,
        group_count,
        /// `axis` counts through the values that the input's hint lists, or through both ends of its range.
        listed
    };

    double number = 0;
    Base base = Base::zero;
    unsigned axis = 0;

    auto operator<=>(const Choice&) const = default;
};

struct DataChoice {
    DataRecipe integers{0, 3};
    DataRecipe floats{0, 1};
    /// For an image; empty for the type that the kernel's reads and writes suggest.
    std::string channel;

    auto operator<=>(const DataChoice&) const = default;
};

struct Guess {
    Triple local{1, 1, 1};
    Triple groups{1, 1, 1};
    /// One for each input, and one for each parameter.
    std::vector<Choice> values;
    std::vector<DataChoice> data;
    /// 0 for the target's first.
    std::uint64_t sub_group_size = 0;

    auto operator<=>(const Guess&) const = default;
};

Guess first_guess(const Subject& subject);

/// The count of a buffer is 0 where no hint gives it. Throws InputError for a slip in the hint.
MadeUpLaunch launch_for(const Guess& guess, const Subject& subject);

/// Throws InputError where the hint names the kernel, and an argument that it lacks.
void check_hint(const Subject& subject);

} // namespace clport::simulator
