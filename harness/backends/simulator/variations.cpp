#include "backends/simulator/variations.hpp"

#include "backends/simulator/machine/machine.hpp"

#include <fmt/format.h>

namespace clport::simulator {
namespace {

/// The first pass takes groups of at most this size where the case leaves it open, as most drivers do.
constexpr std::uint64_t usual_group_size = 256;
/// For a target without a limit.
constexpr std::uint64_t largest_group_size = 1024;

const Operation* operation_of(const Program& program, const Instruction& instruction) {
    const bool has_one = instruction.op >= Op::operate && instruction.op <= Op::compare_double;
    return has_one ? &program.operations[instruction.extra] : nullptr;
}

const Routine* routine_of(const Program& program, const Instruction& instruction) {
    const bool has_one = instruction.op == Op::routine || instruction.op == Op::collective;
    return has_one ? &program.routines[instruction.extra] : nullptr;
}

bool is_inexact(const Operation& operation) {
    return operation.accuracy.ulp > 0 || operation.accuracy.absolute > 0;
}

bool may_flush(const Operation& operation, const std::string& type) {
    const auto is_it = [&](Type one) { return one.is_real() && type_name(one) == type; };
    return !operation.keeps_denormals && (is_it(operation.result) || std::ranges::any_of(operation.operands, is_it));
}

/// The instructions that an arithmetic freedom replaces, by position.
std::map<Position, Instruction> replacements(const Program& program, const Variation& variation) {
    std::map<Position, Instruction> found;
    for (const Fusion& fusion : program.fusions) {
        const auto chosen = static_cast<Fusion::Kind>(variation.choice);
        const bool is_included =
            fusion.kind == Fusion::Kind::within_expression && chosen == Fusion::Kind::across_statements;
        if (variation.freedom >= Freedom::contraction && (fusion.kind == chosen || is_included))
            found[fusion.position] = fusion.fused;
    }
    for (Position position = 0; position < program.code.size(); ++position) {
        const Operation* operation = operation_of(program, program.code[position]);
        if (operation == nullptr)
            continue;
        if ((variation.freedom == Freedom::denormals && may_flush(*operation, variation.subject)) ||
            (variation.freedom == Freedom::accuracy && is_inexact(*operation) && operation->name == variation.subject))
            (found[position] = program.code[position]).op = Op::operate_varied;
    }
    return found;
}

std::string bound_text(const Accuracy& accuracy) {
    Strings bounds;
    if (accuracy.ulp_growth > 0)
        bounds.push_back(fmt::format("{} + {}|x| ULP", accuracy.ulp, accuracy.ulp_growth));
    else if (accuracy.ulp > 0)
        bounds.push_back(fmt::format("{} ULP", accuracy.ulp));
    if (accuracy.absolute > 0)
        bounds.push_back(fmt::format("{:.2g}", accuracy.absolute));
    return join(bounds, " or ");
}

/// Lists the variations that bear on one first pass.
class Survey {
public:
    Survey(const Program& program, const SimulatedPass& pass, std::vector<std::uint8_t> blocks_run)
        : program_(program), pass_(pass), target_(pass.program.compilation.target), was_run_(std::move(blocks_run)) {
        for (std::size_t position = program.code.size(); position-- > 0;) {
            if (program.code[position].op < Op::jump)
                was_run_[position] = was_run_[position + 1];
        }
    }

    std::vector<Variation> all(bool has_overflowed) {
        if (has_overflowed)
            add_fusion(Fusion::Kind::widening, "a signed overflow wraps", "the compiler computes in the wider type");
        const char* unfused = "each product is rounded before it is added";
        add_fusion(Fusion::Kind::within_expression, unfused, "a multiplication and an addition are fused");
        add_fusion(Fusion::Kind::across_statements, unfused,
                   "every multiplication and addition are fused that can be, even across statements");
        add_accuracy();
        add_denormals();
        add_orders();
        add_group_sizes();
        add_sub_group_sizes();
        return std::move(found_);
    }

private:
    std::vector<Place> first_place_that(bool (*test)(const Program&, const Instruction&)) const {
        for (Position position = 0; position < program_.code.size(); ++position) {
            if (was_run_[position] != 0 && test(program_, program_.code[position]))
                return {program_.place_of(position)};
        }
        return {};
    }

    void add_arithmetic(Variation variation) {
        std::set<std::uint32_t> places;
        for (const auto& [position, instruction] : replacements(program_, variation)) {
            if (was_run_[position] != 0 && places.insert(program_.place_indices[position]).second)
                variation.sites.push_back(program_.place_of(position));
        }
        if (!variation.sites.empty())
            found_.push_back(std::move(variation));
    }

    void add_fusion(Fusion::Kind kind, const char* usual, const char* varied) {
        const auto is_of_kind = [&](const Fusion& one) { return one.kind == kind && was_run_[one.position] != 0; };
        if (std::ranges::any_of(program_.fusions, is_of_kind))
            add_arithmetic({.freedom = kind == Fusion::Kind::widening ? Freedom::overflow : Freedom::contraction,
                            .choice = static_cast<std::int64_t>(kind),
                            .usual = usual,
                            .varied = varied});
    }

    void add_accuracy() {
        std::set<std::string> names;
        for (Position position = 0; position < program_.code.size(); ++position) {
            const Operation* operation = operation_of(program_, program_.code[position]);
            if (was_run_[position] == 0 || operation == nullptr || !is_inexact(*operation) ||
                !names.insert(operation->name).second)
                continue;
            const std::string name = operation->name == "/" ? "division" : operation->name;
            const Accuracy& accuracy = operation->accuracy;
            for (const std::int64_t side : {0, 1}) {
                add_arithmetic({.freedom = Freedom::accuracy,
                                .subject = operation->name,
                                .choice = side,
                                .usual = name + " is correctly rounded",
                                .varied = fmt::format("{} is off by {}, {}", name, bound_text(accuracy),
                                                      accuracy.is_assumed ? "since it has no bound at all"
                                                                          : "as the specification allows")});
            }
        }
    }

    void add_denormals() {
        for (const std::string& type : flushed_types(target_, pass_.program.compilation.options)) {
            add_arithmetic({.freedom = Freedom::denormals,
                            .subject = type,
                            .usual = fmt::format("denormal {} values are kept", type),
                            .varied = fmt::format("denormal {} values are flushed to zero", type)});
        }
    }

    /// Without races, only atomic operations and sums of a group can tell one order from another.
    void add_orders() {
        const std::vector<Place> sites = first_place_that([](const Program& program, const Instruction& instruction) {
            const Routine* routine = routine_of(program, instruction);
            return routine != nullptr && routine->shows_order;
        });
        for (const Order order : {Order::falling, Order::shuffled}) {
            if (!sites.empty()) {
                found_.push_back({Freedom::order, "", static_cast<std::int64_t>(order), std::nullopt, sites,
                                  "work-items and groups run in rising order",
                                  order == Order::falling ? "work-items and groups run in falling order"
                                                          : "work-items and groups take turns at random"});
            }
        }
    }

    std::string group_sizes_under(const Variation& variation) const {
        Strings sizes;
        for (const ScriptLaunch& launch : pass_.script.launches) {
            const Geometry geometry = geometry_of(launch, program_.kernels.at(launch.kernel), target_, variation);
            if (launch.local.empty())
                add_once(sizes, geometry.text_of(geometry.local));
        }
        return in_prose(sizes);
    }

    void add_group_sizes() {
        Variation variation{.freedom = Freedom::group_size, .sites = first_place_that(sees_groups)};
        if (variation.sites.empty())
            return;
        Strings tried{group_sizes_under({})};
        variation.usual = "the driver chooses groups of " + tried.front();
        // A negative limit fills the last dimension first.
        for (const std::int64_t limit : {1, 2, 32, -64, static_cast<int>(largest_group_size)}) {
            variation.choice = limit;
            if (const std::string sizes = group_sizes_under(variation); !contains(tried, sizes)) {
                tried.push_back(sizes);
                variation.varied = "the driver chooses groups of " + sizes;
                found_.push_back(variation);
            }
        }
    }

    void add_sub_group_sizes() {
        Variation variation{.freedom = Freedom::sub_group_size, .sites = first_place_that(sees_sub_groups)};
        const auto is_open = [](const auto& named) { return named.second.sub_group_size == 0; };
        if (variation.sites.empty() || std::ranges::none_of(program_.kernels, is_open))
            return;
        const std::vector<std::uint64_t> sizes = sub_group_sizes(target_);
        variation.usual = "a sub-group has " + counted(sizes.front(), "work-item");
        for (const std::uint64_t size : std::span(sizes).subspan(1)) {
            variation.choice = static_cast<std::int64_t>(size);
            variation.varied = "a sub-group has " + counted(size, "work-item");
            found_.push_back(variation);
        }
    }

    const Program& program_;
    const SimulatedPass& pass_;
    const Target& target_;
    std::vector<std::uint8_t> was_run_;
    std::vector<Variation> found_;
};

} // namespace

std::vector<Instruction> varied_code(const Program& program, const Variation& variation) {
    std::vector<Instruction> code = program.code;
    const auto sites = std::span(variation.sites).first(variation.site_count.value_or(0));
    for (const auto& [position, instruction] : replacements(program, variation)) {
        if (!variation.site_count || std::ranges::find(sites, program.place_of(position)) != sites.end())
            code[position] = instruction;
    }
    return code;
}

Geometry geometry_of(const ScriptLaunch& launch, const Kernel& kernel, const Target& target,
                     const Variation& variation) {
    Geometry geometry{.dimensions = static_cast<unsigned>(launch.global.size())};
    std::ranges::copy(launch.global, geometry.global.begin());
    std::ranges::copy(launch.local, geometry.local.begin());
    std::ranges::copy(launch.offset, geometry.offset.begin());
    if (launch.local.empty()) {
        const std::int64_t choice = variation.freedom == Freedom::group_size ? variation.choice : usual_group_size;
        const std::uint64_t limit = target.max_work_group_size.value_or(largest_group_size);
        geometry.local =
            fitting_group(geometry.global, std::clamp<std::uint64_t>(limit, 1, std::abs(choice)), choice < 0);
    }
    geometry.sub_group_size = kernel.sub_group_size != 0                     ? kernel.sub_group_size
                              : variation.freedom == Freedom::sub_group_size ? variation.choice
                                                                             : sub_group_sizes(target).front();
    return geometry;
}

std::vector<Variation> variations_of(const Program& program, const SimulatedPass& pass,
                                     const std::vector<std::uint8_t>& blocks_run, bool has_overflowed) {
    return Survey(program, pass, blocks_run).all(has_overflowed);
}

bool sees_groups(const Program& program, const Instruction& instruction) {
    if (instruction.op == Op::query)
        return static_cast<Query>(instruction.extra) >= Query::local_id;
    const auto is_local = [&](Register index) {
        return program.variables[program.registers[index].object].space == Space::local;
    };
    const bool is_addressing = instruction.op >= Op::offset && instruction.op <= Op::fill;
    return instruction.op == Op::collective || (is_addressing && is_local(instruction.a));
}

bool sees_sub_groups(const Program& program, const Instruction& instruction) {
    if (instruction.op == Op::query)
        return static_cast<Query>(instruction.extra) >= Query::sub_group_size;
    return instruction.op == Op::collective && routine_of(program, instruction)->party != Routine::Party::work_group;
}

std::vector<std::uint64_t> sub_group_sizes(const Target& target) {
    return target.sub_group_sizes.value_or(std::vector<std::uint64_t>{32, 64, 16, 8, 4, 128, 1});
}

} // namespace clport::simulator
