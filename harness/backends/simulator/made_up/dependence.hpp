#pragma once

// What each register of a kernel may be computed from. It ignores the order of instructions, and who called a function.

#include "backends/simulator/code/program.hpp"
#include "protocol/signature.hpp"

#include <bitset>
#include <optional>

namespace clport::simulator {

/// A number that a launch chooses by itself: a scalar argument, a lane or a field of one, or what a kernel reads at a
/// fixed place of a buffer.
struct Input {
    std::size_t parameter = 0;
    std::uint64_t offset = 0;
    Scalar scalar;
    /// Such as "size.x".
    std::string name;
};

/// Where there are too many of a kind, several share a bit.
using Influences = std::bitset<512>;

/// The bits of Influences. Each of the first four is followed by those of the other two axes.
namespace influence {
inline constexpr std::size_t local_id = 0;
inline constexpr std::size_t group_id = 3;
inline constexpr std::size_t local_size = 6;
inline constexpr std::size_t group_count = 9;
inline constexpr std::size_t integer_data = 12;
inline constexpr std::size_t real_data = 13;
/// What an atomic function returns from a counter in a local variable, which is the kernel's own.
inline constexpr std::size_t ticket = 14;
/// How an image stores its channels.
inline constexpr std::size_t channel_type = 15;

constexpr std::size_t data_of(std::size_t parameter) {
    return 16 + parameter % 64;
}
constexpr std::size_t address_of(std::size_t parameter) {
    return 80 + parameter % 64;
}
constexpr std::size_t address_of_variable(std::size_t variable) {
    return 144 + variable % 112;
}
constexpr std::size_t input(std::size_t index) {
    return 256 + index % 256;
}
} // namespace influence

/// The bits from `first` on.
Influences span_of(std::size_t first, std::size_t count);
bool has_id(const Influences& sources);

/// The registers that an instruction computes its result from, if it has a result that is no load's.
Lanes operands_of(const Instruction& instruction);
/// In global or constant memory.
bool is_buffer(const Parameter& parameter);
/// Of integers.
bool is_comparison(Op op);
bool is_load(Op op);
bool is_store(Op op);

class Dependence {
public:
    Dependence(const Program& program, const Signature& signature);

    const Influences& operator[](Register index) const { return sources_[index]; }
    const std::vector<Input>& inputs() const { return inputs_; }
    std::vector<std::size_t> inputs_in(const Influences& sources) const;

    /// Nothing unless the register always holds the same number.
    std::optional<Bits> constant(Register index) const;
    /// The instructions that set the register.
    const std::vector<Position>& definitions(Register index) const { return definitions_[index]; }
    /// Whether anything but arithmetic whose result is dropped reads the register.
    bool is_used(Register index) const { return used_[index]; }
    /// The register and the nearest of those that it is computed from.
    Lanes slice(Register value) const;
    /// The axes that a query may ask about.
    std::vector<unsigned> axes_of(const Instruction& query) const;
    /// The addresses through which the instruction may change memory, and all that it may use.
    Influences written_through(const Instruction& instruction) const;
    Influences addresses_of(const Instruction& instruction) const;

private:
    /// A number, or an offset from the start of a parameter's or a variable's bytes.
    struct Fixed {
        enum class Base : std::uint8_t { unseen, number, parameter, variable, varies };

        Base base = Base::unseen;
        std::size_t index = 0;
        Bits bits = 0;

        bool operator==(const Fixed&) const = default;
    };

    void seed(const Kernel& kernel);
    void mark_used(const Instruction& instruction);
    void fix(Fixed& known, const Fixed& more);
    void propagate_fixed(const Instruction& instruction);
    void propagate(const Instruction& instruction);
    void propagate_load(const Instruction& load);
    void propagate_routine(const Routine& routine);
    void add(Influences& known, const Influences& more);
    void add_to_memory(std::map<std::size_t, Influences>& memory, const Influences& address, const Influences& more);
    Influences contents_at(const Influences& address, bool is_real);
    Influences answer_to(const Instruction& query) const;
    /// Where the pointer leads in an argument, through any copies of it.
    Fixed origin_of(Register pointer) const;
    std::optional<std::size_t> input_at(std::size_t parameter, std::uint64_t offset);

    const Program& program_;
    const Signature& signature_;
    std::vector<Input> inputs_;
    std::map<std::pair<std::size_t, std::uint64_t>, std::optional<std::size_t>> input_indices_;
    std::vector<std::vector<Position>> definitions_;
    std::vector<bool> used_;
    std::vector<Fixed> fixed_;
    /// For each variable, where it was copied from.
    std::vector<Fixed> copied_from_;
    std::vector<Influences> sources_;
    /// By the bit of an address.
    std::map<std::size_t, Influences> stored_;
    std::map<std::size_t, Influences> copied_;
    bool has_changed_ = true;
};

} // namespace clport::simulator
