#include "backends/simulator/made_up/reading.hpp"

#include "backends/simulator/variations.hpp"
#include "values/value_type.hpp"

#include <bit>
#include <cmath>
#include <set>

namespace clport::simulator {
namespace {

constexpr std::uint64_t largest_suggested_size = 1024;

/// The keys with the most votes first.
template <class Key>
std::vector<Key> ranked(const std::map<Key, double>& votes) {
    std::vector<Key> keys;
    keys.reserve(votes.size());
    for (const auto& [key, count] : votes)
        keys.push_back(key);
    std::ranges::stable_sort(keys, std::greater(), [&](const Key& key) { return votes.at(key); });
    return keys;
}

std::vector<unsigned> axes_in(const Influences& sources, std::size_t first) {
    std::vector<unsigned> axes;
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (sources[first + axis])
            axes.push_back(axis);
    }
    return axes;
}

bool names_any(const std::string& name, const char* parts) {
    return std::ranges::any_of(words(parts), [&](const std::string& part) { return contains(lower(name), part); });
}

bool is_subtraction(Op op) {
    return op == Op::subtract || op == Op::subtract_signed;
}

class Reader {
public:
    Reader(const Program& program, const Signature& signature, const Dependence& dependence)
        : program_(program), signature_(signature), of_(dependence), role_votes_(dependence.inputs().size()) {
        for (std::size_t at = 0; at < signature.parameters.size(); ++at) {
            const Parameter& parameter = signature.parameters[at];
            reading_.elements.push_back(parameter.type.size != 0 ? parameter.type : *builtin_type("uchar"));
            if (parameter.kind == ParameterKind::global || parameter.kind == ParameterKind::image)
                outputs_.set(influence::address_of(at));
            reading_.sees_groups |= parameter.kind == ParameterKind::local;
        }
    }

    Reading read() && {
        for (const Instruction& instruction : program_.code)
            read(instruction);
        for (unsigned axis = 0; axis < 3; ++axis)
            reading_.dimensions = reading_.axes[axis].is_asked() ? axis + 1 : reading_.dimensions;
        read_local_arrays();
        for (unsigned axis = 0; axis < 3; ++axis)
            reading_.axes[axis].sizes = ranked(size_votes_[axis]);
        for (std::size_t input = 0; input < role_votes_.size(); ++input)
            reading_.roles.push_back(role_of(input));
        return std::move(reading_);
    }

private:
    using Kind = Role::Kind;

    void read(const Instruction& in) {
        const std::string name = in.op == Op::operate ? program_.operations[in.extra].name : "";
        const auto both_ways = [&](auto read_pair, Register one, Register other) {
            (this->*read_pair)(one, other);
            (this->*read_pair)(other, one);
        };
        reading_.sees_groups |= sees_groups(program_, in);
        reading_.sees_sub_groups |= sees_sub_groups(program_, in);
        reading_.has_barrier |= in.op == Op::collective;
        if (in.op == Op::query && of_.is_used(in.to))
            read_query(in);
        else if (is_comparison(in.op) || name == "min" || name == "clamp")
            both_ways(&Reader::read_comparison, in.a, name == "clamp" ? in.c : in.b);
        else if (in.op == Op::multiply || in.op == Op::multiply_signed || name == "mul24" || name == "mad24")
            both_ways(&Reader::read_product, in.a, in.b);
        else if (is_subtraction(in.op))
            read_difference(in.a, in.b);
        else if (in.op == Op::add || in.op == Op::add_signed)
            both_ways(&Reader::read_sum, in.a, in.b);
        else if (in.op == Op::branch || in.op == Op::select)
            reading_.decisive |= of_[in.a];
        else if ((in.op >= Op::load_1 && in.op <= Op::fill) || in.op == Op::routine || in.op == Op::collective)
            read_access(in);
    }

    void read_query(const Instruction& query) {
        for (const unsigned axis : of_.axes_of(query)) {
            const Influences& answer = of_[query.to];
            const bool is_local = answer[influence::local_id + axis] || answer[influence::local_size + axis];
            const bool is_of_groups = answer[influence::group_id + axis] || answer[influence::group_count + axis];
            AxisUse& use = reading_.axes[axis];
            use.has_global_id |= is_local && is_of_groups;
            use.has_local_id |= is_local && !is_of_groups;
            use.has_group_id |= is_of_groups && !is_local;
        }
    }

    void read_access(const Instruction& in) {
        const Influences addresses = of_.addresses_of(in);
        reading_.addressing |= addresses;
        if ((of_.written_through(in) & outputs_).any())
            reading_.output_writes.push_back(in.position);
        const std::string name = in.op == Op::routine ? program_.routines[in.extra].name : "";
        for (std::size_t at = 0; at < signature_.parameters.size(); ++at) {
            if (!addresses[influence::address_of(at)])
                continue;
            if (name.ends_with("imagei") || name.ends_with("imageui"))
                reading_.channels[at] = name.ends_with("ui") ? "UNSIGNED_INT32" : "SIGNED_INT32";
            // Bytes that are read as floats must look like them. Two such halves make a fair float too.
            ValueType& element = reading_.elements[at];
            if (signature_.parameters[at].type.size <= 1 &&
                std::ranges::binary_search(program_.real_loads, in.position) &&
                (!is_floating(element.scalar) || in.size < element.size))
                element = *builtin_type(name_of(Scalar{ScalarKind::floating, in.size}));
        }
    }

    void vote(const Influences& voters, Role role, double weight) {
        const std::vector<std::size_t> inputs = of_.inputs_in(voters);
        for (const std::size_t input : inputs)
            role_votes_[input][{role.kind, role.axis}] += weight / static_cast<double>(inputs.size() * inputs.size());
    }

    void suggest(unsigned axis, std::optional<Bits> size, double weight) {
        if (size && *size >= 2 && *size <= largest_suggested_size)
            size_votes_[axis][*size] =
                std::max(size_votes_[axis][*size], weight * (std::has_single_bit(*size) ? 1 : 0.4));
    }

    void read_comparison(Register id, Register bound) {
        const std::vector<unsigned> of_groups = axes_in(of_[id], influence::group_id);
        const std::vector<unsigned> of_items = axes_in(of_[id], influence::local_id);
        if (has_id(of_[bound]))
            return;
        if (const Instruction* difference = definition_of(bound); difference != nullptr && has_id(of_[id]) &&
                                                                  is_subtraction(difference->op) &&
                                                                  (of_[difference->a] & ~of_[difference->b]).any())
            vote(of_[difference->b], {Kind::margin}, 6);
        for (const unsigned axis : of_groups) {
            const double weight = 4.0 / static_cast<double>(of_groups.size() * of_groups.size());
            vote(of_[bound],
                 {of_items.empty() && reading_.axes[axis].has_local_id && is_query(id) ? Kind::group_count
                                                                                       : Kind::extent,
                  axis},
                 weight);
        }
        if (!of_groups.empty() || of_items.size() != 1)
            return;
        vote(of_[bound], {Kind::group_size, of_items[0]}, 1);
        if (const auto limit = of_.constant(bound); limit && *limit >= 7)
            suggest(of_items[0], std::has_single_bit(*limit + 1) ? *limit + 1 : *limit, 1);
    }

    /// Through changes of width; null unless there is just one.
    const Instruction* definition_of(Register value) const {
        const std::vector<Position>& definitions = of_.definitions(value);
        const Instruction* only = definitions.size() == 1 ? &program_.code[definitions[0]] : nullptr;
        return only != nullptr && (only->op == Op::resize || only->op == Op::resize_signed) ? definition_of(only->a)
                                                                                            : only;
    }

    bool is_query(Register value) const {
        return definition_of(value) != nullptr && definition_of(value)->op == Op::query;
    }

    void read_product(Register id, Register factor) {
        const std::vector<unsigned> of_groups = axes_in(of_[id], influence::group_id);
        const std::vector<unsigned> of_items = axes_in(of_[id], influence::local_id);
        if (has_id(of_[factor]))
            return;
        if (of_items.empty() && of_groups.size() == 1 && reading_.axes[of_groups[0]].has_local_id && is_query(id)) {
            vote(of_[factor], {Kind::group_size, of_groups[0]}, 2);
            suggest(of_groups[0], of_.constant(factor), 3);
        } else if (!of_groups.empty() && of_groups.back() > 0) {
            vote(of_[factor], {of_groups.front() == 2 ? Kind::plane : Kind::extent, of_groups.back() - 1}, 1);
        } else if (of_groups.empty() && of_items.size() == 1 && of_items[0] > 0) {
            vote(of_[factor], {Kind::group_size, of_items[0] - 1}, 1);
            suggest(of_items[0] - 1, of_.constant(factor), 2);
        }
    }

    void read_difference(Register whole, Register part) {
        if (!has_id(of_[part]) && (of_[whole] & ~of_[part]).any())
            vote(of_[part], {Kind::margin}, 0.9);
    }

    void read_sum(Register one, Register other) {
        if (has_id(of_[one]) && !has_id(of_[other]) && of_.definitions(other).empty())
            vote(of_[other], {Kind::margin}, 0.25);
        // A loop that starts at the local id steps by the size of the group.
        const std::vector<unsigned> of_items = axes_in(of_[one], influence::local_id);
        const auto is_step = [&](Position move) {
            const Instruction* sum = definition_of(program_.code[move].a);
            return program_.code[move].op == Op::move && sum != nullptr && sum->a == one && sum->b == other;
        };
        if (of_items.size() == 1 && axes_in(of_[one], influence::group_id).empty() && of_.constant(other) >= Bits{8} &&
            std::ranges::any_of(of_.definitions(one), is_step))
            suggest(of_items[0], of_.constant(other), 4);
    }

    void read_local_arrays() {
        const auto tiled = std::ranges::count(reading_.axes, true, &AxisUse::has_local_id);
        for (const Variable& variable : program_.variables) {
            const std::uint64_t count = variable.space == Space::local ? variable.size / variable.element_size : 0;
            const auto side =
                static_cast<std::uint64_t>(tiled > 1 ? std::sqrt(count) + 0.01 : static_cast<double>(count));
            for (unsigned axis = 0; axis < (tiled > 1 ? 2U : 1U) && side >= 4; ++axis) {
                // What is beyond a power of two is likely a halo, and the smallest array the tightest bound.
                suggest(axis, std::bit_floor(std::min<std::uint64_t>(side, 256)),
                        1.5 + 1.0 / static_cast<double>(side));
                suggest(axis, side, 1.2);
            }
        }
    }

    Role role_of(std::size_t input) const {
        const std::string& name = of_.inputs()[input].name;
        if (names_any(name, "offs start begin first"))
            return {Kind::offset};
        if (names_any(name, "border margin halo pad radius"))
            return {Kind::margin};
        const auto roles = ranked(role_votes_[input]);
        return roles.empty() ? Role{} : Role{roles[0].first, roles[0].second};
    }

    const Program& program_;
    const Signature& signature_;
    const Dependence& of_;
    Influences outputs_;
    Reading reading_;
    std::vector<std::map<std::pair<Kind, unsigned>, double>> role_votes_;
    std::array<std::map<std::uint64_t, double>, 3> size_votes_;
};

} // namespace

Reading read_kernel(const Program& program, const Signature& signature, const Dependence& dependence) {
    return Reader(program, signature, dependence).read();
}

Landmarks landmarks_of(Register value, const Program& program, const Dependence& dependence) {
    Landmarks landmarks;
    for (const Register step : dependence.slice(value)) {
        for (const Position position : dependence.definitions(step)) {
            const Instruction& in = program.code[position];
            const bool is_real = in.op == Op::compare_float || in.op == Op::compare_double;
            const bool tells = is_real || in.op == Op::bit_and || is_comparison(in.op);
            for (const Register operand : tells ? Lanes{in.a, in.b} : Lanes{}) {
                const std::optional<Bits> bits = dependence.constant(operand);
                if (!bits)
                    continue;
                // A switch compares all 64 bits of a narrower value.
                const double number = is_real ? real_value(*bits, in.op == Op::compare_float ? 32 : 64)
                                              : static_cast<double>(sign_extended(*bits, *bits >> 32 == 0 ? 32 : 64));
                if (std::isfinite(number))
                    add_once(is_real ? landmarks.reals : landmarks.integers, number);
            }
        }
    }
    return landmarks;
}

} // namespace clport::simulator
