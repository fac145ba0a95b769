#include "backends/simulator/made_up/dependence.hpp"

#include "values/value_type.hpp"

#include <utility>

namespace clport::simulator {
namespace {

/// Of one parameter. The further numbers of a large struct are made as a buffer's are.
constexpr std::uint64_t most_input_lanes = 256;
/// A kernel that reads further into a buffer of numbers reads data there.
constexpr std::uint64_t most_leading_elements = 16;

const Influences all_addresses = span_of(influence::address_of(0), influence::input(0) - influence::address_of(0));

bool is_pointer(const Parameter& parameter) {
    return parameter.kind != ParameterKind::value && parameter.kind != ParameterKind::sampler;
}

Influences arguments_of(const Routine& routine, const Dependence& dependence) {
    Influences all;
    for (const Value& argument : routine.arguments) {
        for (const Register lane : argument.lanes)
            all |= dependence[lane];
    }
    return all;
}

} // namespace

Influences span_of(std::size_t first, std::size_t count) {
    return ~Influences() >> (Influences().size() - count) << first;
}

bool has_id(const Influences& sources) {
    return (sources & span_of(influence::local_id, 6)).any();
}

Lanes operands_of(const Instruction& instruction) {
    if (instruction.op == Op::locate || instruction.op == Op::confine)
        return {instruction.a};
    return instruction.op <= Op::offset ? Lanes{instruction.a, instruction.b, instruction.c} : Lanes{};
}

bool is_buffer(const Parameter& parameter) {
    return parameter.kind == ParameterKind::global || parameter.kind == ParameterKind::constant;
}

bool is_comparison(Op op) {
    return op >= Op::equal && op <= Op::at_most_signed;
}

bool is_load(Op op) {
    return op >= Op::load_1 && op <= Op::load_lanes;
}

bool is_store(Op op) {
    return op >= Op::store_1 && op <= Op::store_lanes;
}

Dependence::Dependence(const Program& program, const Signature& signature)
    : program_(program), signature_(signature), definitions_(program.registers.size()), used_(program.registers.size()),
      fixed_(program.registers.size()), copied_from_(program.variables.size()), sources_(program.registers.size()) {
    seed(program.kernels.at(signature.name));
    while (std::exchange(has_changed_, false)) {
        for (const Instruction& instruction : program.code)
            propagate_fixed(instruction);
        std::for_each(program.code.rbegin(), program.code.rend(), [&](const Instruction& one) { mark_used(one); });
    }
    do {
        for (const Instruction& instruction : program.code)
            propagate(instruction);
    } while (std::exchange(has_changed_, false));
}

void Dependence::seed(const Kernel& kernel) {
    for (const Instruction& in : program_.code) {
        Lanes results;
        if (in.op == Op::routine || in.op == Op::collective)
            results = program_.routines[in.extra].result.lanes;
        for (unsigned lane = 0; lane < (is_load(in.op)                               ? in.count
                                        : in.op <= Op::confine || in.op == Op::query ? 1U
                                                                                     : 0U);
             ++lane)
            results.push_back(in.to + lane);
        for (const Register result : results) {
            definitions_[result].push_back(in.position);
            if (in.op > Op::confine)
                fixed_[result].base = Fixed::Base::varies;
        }
    }
    for (Register index = 0; index < fixed_.size(); ++index) {
        const Slot& slot = program_.registers[index];
        // An unset value adds nothing to what a variable may hold.
        if (!definitions_[index].empty() || slot.doubt != 0)
            continue;
        fixed_[index] = {slot.object != 0 ? Fixed::Base::variable : Fixed::Base::number, slot.object, slot.bits};
        sources_[index][influence::address_of_variable(slot.object)] = slot.object != 0;
    }
    for (std::size_t at = 0; at < kernel.parameters.size(); ++at) {
        const Value& parameter = kernel.parameters[at];
        const bool is_address = parameter.type.kind == Type::Kind::pointer;
        for (std::size_t lane = 0; lane < parameter.lanes.size(); ++lane) {
            fixed_[parameter.lanes[lane]] = {is_address ? Fixed::Base::parameter : Fixed::Base::varies, at};
            if (is_address)
                sources_[parameter.lanes[lane]].set(influence::address_of(at));
            else if (const auto input = input_at(at, lane * parameter.type.bytes()))
                sources_[parameter.lanes[lane]].set(influence::input(*input));
        }
        const Parameter& declared = signature_.parameters.at(at);
        if (!is_address || declared.kind != ParameterKind::value)
            continue;
        for (const Lane& lane : lanes_of(declared.type)) {
            if (const auto input = input_at(at, lane.offset))
                stored_[influence::address_of(at)].set(influence::input(*input));
        }
    }
}

std::optional<std::size_t> Dependence::input_at(std::size_t parameter, std::uint64_t offset) {
    const auto [known, is_new] = input_indices_.try_emplace({parameter, offset});
    const Parameter& declared = signature_.parameters.at(parameter);
    const ValueType& type = declared.type;
    if (!is_new || type.size == 0 || (declared.kind != ParameterKind::value && !is_buffer(declared)))
        return known->second;
    const bool is_table = is_buffer(declared) && !is_struct(type);
    const std::uint64_t element = offset / type.size;
    if (element >= (is_table ? most_leading_elements : 1) ||
        (is_table && (is_floating(type.scalar) || type.scalar.size < 4)))
        return std::nullopt;
    const std::vector<Lane> lanes = lanes_of(type);
    const auto lane = std::ranges::find(lanes, offset % type.size, &Lane::offset);
    if (lane == lanes.end() || std::cmp_greater_equal(lane - lanes.begin(), most_input_lanes))
        return std::nullopt;
    const std::string subscript = is_table ? "[" + std::to_string(element) + "]" : "";
    inputs_.push_back(
        {parameter, offset, lane->scalar, declared.name + subscript + lane_name(type, lane - lanes.begin())});
    return known->second = inputs_.size() - 1;
}

void Dependence::mark_used(const Instruction& in) {
    Lanes read{in.a};
    if (in.op <= Op::confine) {
        read = used_[in.to] ? operands_of(in) : Lanes();
    } else if (in.op == Op::store_lanes) {
        read.insert(read.end(), &program_.lists[in.b], &program_.lists[in.b] + in.count);
    } else if (in.op >= Op::store_1 && in.op <= Op::fill) {
        read = {in.a, in.b, in.c};
    } else if (in.op == Op::routine || in.op == Op::collective) {
        for (const Value& argument : program_.routines[in.extra].arguments)
            append(read, argument.lanes);
    }
    for (const Register index : read) {
        has_changed_ = has_changed_ || !used_[index];
        used_[index] = true;
    }
}

void Dependence::fix(Fixed& known, const Fixed& more) {
    if (more.base == Fixed::Base::unseen || known == more || known.base == Fixed::Base::varies)
        return;
    known = known.base == Fixed::Base::unseen ? more : Fixed{Fixed::Base::varies};
    has_changed_ = true;
}

void Dependence::propagate_fixed(const Instruction& in) {
    using Base = Fixed::Base;
    if (in.op == Op::copy && fixed_[in.a].base == Base::variable)
        fix(copied_from_[fixed_[in.a].index], fixed_[in.a].bits == 0 ? origin_of(in.b) : Fixed{Base::varies});
    if (in.op > Op::confine)
        return;
    Fixed result = fixed_[in.a];
    const bool is_resized = in.op == Op::resize || in.op == Op::resize_signed;
    if (in.op == Op::offset && fixed_[in.b].base == Base::number)
        result.bits += sign_extended(fixed_[in.b].bits, in.size) * fixed_[in.c].bits;
    else if (in.op == Op::offset && fixed_[in.b].base == Base::unseen)
        return;
    else if (in.op != Op::move && in.op != Op::confine && !is_resized)
        result = {Base::varies};
    fix(fixed_[in.to], result);
}

Dependence::Fixed Dependence::origin_of(Register pointer) const {
    const Fixed& fixed = fixed_[pointer];
    if (fixed.base != Fixed::Base::variable)
        return fixed;
    Fixed origin = copied_from_[fixed.index];
    origin.bits += fixed.bits;
    return origin;
}

void Dependence::add(Influences& known, const Influences& more) {
    has_changed_ = has_changed_ || (more & ~known).any();
    known |= more;
}

void Dependence::add_to_memory(std::map<std::size_t, Influences>& memory, const Influences& address,
                               const Influences& more) {
    for (std::size_t bit = influence::address_of(0); bit < influence::input(0); ++bit) {
        if (address[bit])
            add(memory[bit], more);
    }
}

Influences Dependence::contents_at(const Influences& address, bool is_real) {
    Influences contents;
    bool is_table = true;
    for (std::size_t at = 0; at < signature_.parameters.size(); ++at) {
        const Parameter& parameter = signature_.parameters[at];
        if (!address[influence::address_of(at)] || !is_pointer(parameter))
            continue;
        is_table = false;
        if (parameter.kind != ParameterKind::local)
            contents.set(influence::data_of(at)).set(is_real ? influence::real_data : influence::integer_data);
    }
    for (const auto* memory : {&stored_, &copied_}) {
        for (const auto& [bit, held] : *memory) {
            if (address[bit])
                contents |= held;
        }
    }
    // What is looked up in the program's own arrays follows from the index.
    return is_table ? contents | (address & ~all_addresses) : contents;
}

void Dependence::propagate_load(const Instruction& load) {
    const Fixed origin = origin_of(load.a);
    const Influences contents =
        contents_at(sources_[load.a], std::ranges::binary_search(program_.real_loads, load.position));
    for (unsigned lane = 0; lane < load.count; ++lane) {
        const auto input = origin.base == Fixed::Base::parameter
                               ? input_at(origin.index, origin.bits + Bits{lane} * load.size)
                               : std::nullopt;
        add(sources_[load.to + lane], input ? Influences().set(influence::input(*input)) : contents);
    }
}

void Dependence::propagate_routine(const Routine& routine) {
    Influences result = arguments_of(routine, *this);
    if (routine.name.starts_with("read_image")) {
        result = contents_at(sources_[routine.arguments[0].lanes[0]], routine.result.type.is_real());
    } else if (routine.name == "get_image_channel_data_type") {
        result = contents_at(sources_[routine.arguments[0].lanes[0]], false)
                     .reset(influence::integer_data)
                     .set(influence::channel_type);
    } else if (routine.name.starts_with("get_image_")) {
        const unsigned axis = routine.name.ends_with("height") ? 1 : 0;
        result = Influences().set(influence::local_size + axis).set(influence::group_count + axis);
    } else if (routine.name.starts_with("async_")) {
        add_to_memory(stored_, sources_[routine.arguments[0].lanes[0]],
                      contents_at(sources_[routine.arguments[1].lanes[0]], routine.element.is_real()));
    } else if (routine.shows_order && routine.party == Routine::Party::work_item) {
        const Influences buffers = sources_[routine.arguments[0].lanes[0]] & span_of(influence::address_of(0), 64);
        result = buffers.any() ? contents_at(buffers, false).set(influence::integer_data)
                               : Influences().set(influence::ticket);
    }
    for (const Register lane : routine.result.lanes)
        add(sources_[lane], result);
}

Influences Dependence::answer_to(const Instruction& query) const {
    Influences sources;
    for (const unsigned axis : axes_of(query)) {
        const auto is_any_of = [&](std::initializer_list<Query> queries) {
            return std::ranges::count(queries, static_cast<Query>(query.extra)) > 0;
        };
        using enum Query;
        sources[influence::local_id + axis] =
            is_any_of({global_id, global_linear_id, local_id, local_linear_id, sub_group_id, sub_group_local_id});
        sources[influence::group_id + axis] = is_any_of({global_id, global_linear_id, group_id});
        sources[influence::local_size + axis] =
            is_any_of({global_size, local_size, enqueued_local_size, num_sub_groups, enqueued_num_sub_groups});
        sources[influence::group_count + axis] = is_any_of({global_size, num_groups});
    }
    return sources;
}

void Dependence::propagate(const Instruction& in) {
    if (in.op <= Op::confine) {
        for (const Register operand : operands_of(in))
            add(sources_[in.to], sources_[operand]);
    } else if (is_load(in.op)) {
        propagate_load(in);
    } else if (is_store(in.op)) {
        for (unsigned lane = 0; lane < in.count; ++lane) {
            add_to_memory(stored_, sources_[in.a],
                          sources_[in.op == Op::store_lanes ? program_.lists[in.b + lane] : in.b]);
        }
    } else if (in.op == Op::copy) {
        add_to_memory(copied_, sources_[in.a], contents_at(sources_[in.b], false) | contents_at(sources_[in.b], true));
    } else if (in.op == Op::query) {
        add(sources_[in.to], answer_to(in));
    } else if (in.op == Op::routine || in.op == Op::collective) {
        propagate_routine(program_.routines[in.extra]);
    }
}

std::vector<std::size_t> Dependence::inputs_in(const Influences& sources) const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
        if (sources[influence::input(index)])
            indices.push_back(index);
    }
    return indices;
}

std::optional<Bits> Dependence::constant(Register index) const {
    return fixed_[index].base == Fixed::Base::number ? std::optional(fixed_[index].bits) : std::nullopt;
}

Lanes Dependence::slice(Register value) const {
    constexpr std::size_t most_registers = 48;
    Lanes reached{value};
    for (std::size_t next = 0; next < reached.size() && reached.size() < most_registers; ++next) {
        for (const Position position : definitions_[reached[next]]) {
            for (const Register operand : operands_of(program_.code[position]))
                add_once(reached, operand);
        }
    }
    return reached;
}

std::vector<unsigned> Dependence::axes_of(const Instruction& query) const {
    const std::optional<Bits> axis = constant(query.a);
    if (!axis)
        return {0, 1, 2};
    return *axis < 3 ? std::vector{static_cast<unsigned>(*axis)} : std::vector<unsigned>();
}

Influences Dependence::written_through(const Instruction& in) const {
    if (is_store(in.op) || in.op == Op::copy || in.op == Op::fill)
        return sources_[in.a];
    if (in.op != Op::routine && in.op != Op::collective)
        return {};
    const Routine& routine = program_.routines[in.extra];
    const bool writes = routine.name.starts_with("write_image") || routine.name.starts_with("async_") ||
                        routine.name.starts_with("atom") || contains(routine.name, "block_write");
    return writes ? sources_[routine.arguments[0].lanes[0]] : Influences();
}

Influences Dependence::addresses_of(const Instruction& in) const {
    if (in.op == Op::routine || in.op == Op::collective) {
        const Routine& routine = program_.routines[in.extra];
        if (routine.name.starts_with("write_image"))
            return sources_[routine.arguments[0].lanes[0]] | sources_[routine.arguments[1].lane(0)] |
                   sources_[routine.arguments[1].lanes.back()];
        return routine.name.starts_with("atom") ? sources_[routine.arguments[0].lanes[0]]
                                                : arguments_of(routine, *this);
    }
    return in.op == Op::copy ? sources_[in.a] | sources_[in.b] : sources_[in.a];
}

} // namespace clport::simulator
