#include "backends/simulator/made_up/trial.hpp"

#include "backends/simulator/buffers.hpp"
#include "backends/simulator/builtins/pixels.hpp"
#include "backends/simulator/variations.hpp"
#include "values/made_up_data.hpp"
#include "values/value_type.hpp"

#include <bit>
#include <utility>

namespace clport::simulator {
namespace {

constexpr std::uint64_t largest_grown_buffer = 2 << 20;
constexpr std::uint64_t largest_grown_local = 64 << 10;
constexpr std::uint64_t most_groups = 16;

/// Follows the two accesses of one fault.
class AccessWatch {
public:
    AccessWatch(const Sighting& suspect, Trial& trial)
        : positions_{suspect.fault.position, suspect.fault.other}, is_local_(suspect.space == Space::local),
          trial_(trial) {}

    void begin_group() {
        ++group_;
        cells_ = {};
        items_ = {};
    }

    void note(Position position, std::uint32_t item, std::uint64_t offset, std::uint64_t size) {
        for (unsigned side = 0; side < 2; ++side) {
            if (position != positions_[side])
                continue;
            Usage& usage = trial_.usage[side];
            const Bits who = is_local_ ? item : group_ << 32 | item;
            if (usage.times++ == 0)
                first_[side] = {who, offset};
            usage.has_several_items |= who != first_[side].first;
            usage.has_several_cells |= offset != first_[side].second;
            usage.has_repeats = usage.has_repeats || !items_[side].insert(item).second;
            usage.trace += scattered(scattered(who) ^ offset);
            for (std::uint64_t cell = offset / 4; cell <= (offset + size - 1) / 4 && !trial_.has_sharing; ++cell) {
                const auto other = cells_[1 - side].find(cell);
                trial_.has_sharing = other != cells_[1 - side].end() && other->second != item;
                std::uint32_t& owner = cells_[side].try_emplace(cell, item).first->second;
                owner = owner == item ? item : several;
            }
        }
    }

private:
    static constexpr std::uint32_t several = ~0U;

    std::array<Position, 2> positions_;
    bool is_local_;
    Trial& trial_;
    Bits group_ = 0;
    std::array<std::pair<Bits, std::uint64_t>, 2> first_{};
    std::array<std::unordered_map<std::uint64_t, std::uint32_t>, 2> cells_;
    std::array<std::set<std::uint32_t>, 2> items_;
};

class TrialRun : Observer {
public:
    TrialRun(const Guess& guess, const Subject& subject)
        : subject_(subject), trial_{guess, launch_for(guess, subject)},
          machine_(subject.program, subject.program.code, {}, 0, true), memory_(machine_.memory()) {
        machine_.report_to(*this);
    }

    Trial run(std::uint64_t limit, const Watch& watch) && {
        std::vector<std::vector<Slot>> arguments;
        for (std::size_t at = 0; at < trial_.launch.arguments.size(); ++at)
            arguments.push_back(argument_at(at, arguments));
        if (watch.suspect != nullptr) {
            memory_.watch(watch.suspect->fault.accessed);
            watch_.emplace(*watch.suspect, trial_);
        }
        ending_fault_ = watch.ends_at_fault ? watch.suspect : nullptr;
        const auto sub_group_size = static_cast<std::int64_t>(trial_.guess.sub_group_size);
        const Geometry geometry = geometry_of(
            {.global = trial_.launch.global, .local = trial_.launch.local}, subject_.kernel(),
            subject_.question.compilation.target,
            {.freedom = sub_group_size != 0 ? Freedom::sub_group_size : Freedom::none, .choice = sub_group_size});
        machine_.begin_launch(subject_.kernel(), geometry, arguments);
        try {
            run_groups(volume(geometry.group_counts()), limit);
        } catch (const FaultSeen&) {
            trial_.stopped_at = machine_.last_position();
        }
        ending_fault_ = nullptr;
        for (const auto& [index, at] : parameters_) {
            MadeUpArgument& argument = trial_.launch.arguments[at];
            const Object& object = memory_[index];
            argument.count = object.size / argument.type.size;
            if (object.space == Space::local || !object.is_writable || (trial_.stopped_at && !watch_))
                continue;
            // Whether an image has more than one channel is a guess.
            std::vector<std::uint8_t> is_data = data_bytes(argument.type);
            std::fill(argument.image ? is_data.begin() + std::ssize(is_data) / 4 : is_data.end(), is_data.end(), 0);
            machine_.report_outputs(index, 0, object.size, is_data);
        }
        trial_.exits = machine_.blocks_run();
        trial_.strays = strays_.size();
        trial_.cost = machine_.instructions() + 4 * subject_.program.code.size() + 10'000;
        return std::move(trial_);
    }

private:
    struct FaultSeen {};

    /// Of a larger launch, the first and the last groups.
    void run_groups(std::uint64_t count, std::uint64_t limit) {
        for (std::uint64_t rank = 0; rank < std::min(count, most_groups) && !trial_.stopped_at; ++rank) {
            last_meeting_ = 0;
            if (watch_)
                watch_->begin_group();
            const std::uint64_t id = count > most_groups && rank >= most_groups / 2 ? count - most_groups + rank : rank;
            const Ending ending = machine_.run_group(id, limit);
            trial_.has_finished_group |= ending == Ending::finished;
            if (ending == Ending::out_of_instructions)
                trial_.stopped_at = machine_.last_position();
        }
    }

    bool is_written(std::size_t at) const {
        for (std::size_t other = at; other < trial_.launch.arguments.size(); ++other) {
            const Parameter& parameter = subject_.signature().parameters[other];
            if ((other == at || trial_.launch.arguments[other].same_as == at) && !parameter.is_read_only &&
                parameter.kind != ParameterKind::constant && parameter.kind != ParameterKind::value)
                return true;
        }
        return false;
    }

    std::vector<Slot> argument_at(std::size_t at, const std::vector<std::vector<Slot>>& earlier) {
        const Parameter& parameter = subject_.signature().parameters[at];
        const MadeUpArgument& argument = trial_.launch.arguments[at];
        const Value& value = subject_.kernel().parameters[at];
        if (parameter.kind == ParameterKind::other)
            throw Unsupported("a parameter of the type " + parameter.spelling);
        if (parameter.kind == ParameterKind::sampler)
            return {Slot{sampler_bits({})}};
        if (argument.same_as)
            return earlier[*argument.same_as];
        if (value.type.kind != Type::Kind::pointer) {
            std::vector<std::byte> bytes(argument.type.size);
            put_chosen_numbers(argument, bytes);
            return slots_of(value, bytes);
        }
        const bool is_local = parameter.kind == ParameterKind::local;
        Object object{.is_writable = is_written(at),
                      .size = std::max<std::uint64_t>(argument.count, 1) * argument.type.size,
                      .space = is_local         ? Space::local
                               : argument.image ? Space::image
                                                : Space::global,
                      .name = parameter.name,
                      .element_size =
                          parameter.type.size != 0 && !argument.image ? parameter.type.size : argument.type.size};
        if (argument.count == 0)
            object.capacity =
                std::max<std::uint64_t>((is_local ? largest_grown_local : largest_grown_buffer) / object.size, 1) *
                object.size;
        if (argument.image)
            object.image = std::make_shared<const PixelLayout>(layout_of(*argument.image));
        const std::uint32_t index = memory_.add(std::move(object));
        parameters_[index] = at;
        fill(index, 0);
        return {memory_.pointer_to(index)};
    }

    void fill(std::uint32_t index, std::uint64_t start) {
        const Object& object = memory_[index];
        const MadeUpArgument& argument = trial_.launch.arguments[parameters_.at(index)];
        if (object.space == Space::local)
            return;
        const Bytes bytes(reinterpret_cast<std::byte*>(object.data), object.size);
        make_up_data(argument, seed_for(0, object.name), start / argument.type.size, bytes);
        put_chosen_numbers(argument, bytes, start);
        machine_.spend(object.size - start);
    }

    void enlarge(std::uint32_t index, std::uint64_t end) override {
        const std::uint64_t old = memory_[index].size;
        const std::uint64_t each = trial_.launch.arguments[parameters_.at(index)].type.size;
        const std::uint64_t count = std::bit_ceil((std::max<std::uint64_t>(end, 256) + each - 1) / each);
        memory_.grow(index, std::min(count * each, memory_[index].capacity));
        fill(index, old);
    }

    void note_access(Position position, std::uint32_t work_item, std::uint64_t offset, std::uint64_t size) override {
        last_item_ = work_item;
        if (watch_)
            watch_->note(position, work_item, offset, size);
    }

    void note_meeting(Position position) override {
        trial_.intervals.emplace(std::exchange(last_meeting_, position), position);
    }

    bool note_fault(const Fault& fault) override {
        const Object& object = memory_[fault.object];
        const bool is_argument = parameters_.contains(fault.object);
        const bool is_guessed = fault.object == 0 || object.capacity != 0 || object.image;
        if (fault.kind == Fault::Kind::other || (fault.kind == Fault::Kind::overrun && is_guessed)) {
            strays_.insert(fault.position);
            return false;
        }
        const auto [known, is_new] =
            indices_.try_emplace({fault.kind, fault.object, fault.position, fault.other}, trial_.sightings.size());
        const std::size_t known_before = trial_.sightings.size();
        if (is_new) {
            const Sighting seen{fault, object.space, is_argument && !is_guessed};
            const auto alike = std::ranges::find_if(
                trial_.sightings, [&](const Sighting& one) { return is_alike(one, seen, subject_.program); });
            known->second = alike - trial_.sightings.begin();
            if (alike == trial_.sightings.end())
                trial_.sightings.push_back(seen);
        }
        Sighting& sighting = trial_.sightings[known->second];
        sighting.lowest_item = std::min(sighting.lowest_item, last_item_);
        if (ending_fault_ != nullptr && is_alike(sighting, *ending_fault_, subject_.program))
            throw FaultSeen();
        return wants_words_ = trial_.sightings.size() > known_before;
    }

    void note_words(Finding finding) override {
        if (std::exchange(wants_words_, false))
            trial_.sightings.back().finding = std::move(finding);
    }

    const Subject& subject_;
    Trial trial_;
    Machine machine_;
    Memory& memory_;
    /// By an argument's object.
    std::map<std::uint32_t, std::size_t> parameters_;
    std::optional<AccessWatch> watch_;
    const Sighting* ending_fault_ = nullptr;
    std::map<std::tuple<Fault::Kind, std::uint32_t, Position, Position>, std::size_t> indices_;
    std::set<Position> strays_;
    Position last_meeting_ = 0;
    std::uint32_t last_item_ = 0;
    bool wants_words_ = false;
};

} // namespace

bool is_alike(const Sighting& one, const Sighting& other, const Program& program) {
    const Place& here = program.place_of(one.fault.position);
    const Place& there = program.place_of(other.fault.position);
    return one.fault.kind == other.fault.kind && one.fault.object == other.fault.object &&
           one.is_collision() == other.is_collision() && here.line == there.line && here.file == there.file;
}

Trial run_trial(const Guess& guess, const Subject& subject, std::uint64_t limit, const Watch& watch) {
    return TrialRun(guess, subject).run(limit, watch);
}

} // namespace clport::simulator
