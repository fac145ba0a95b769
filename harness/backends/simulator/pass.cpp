#include "backends/simulator/pass.hpp"

#include "backends/simulator/buffers.hpp"
#include "backends/simulator/variations.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace clport::simulator {
namespace {

/// In instructions, so that the budget also ends countless launches that do next to nothing.
constexpr std::uint64_t cost_of_launch = 100;
constexpr std::uint64_t most_work_items = std::uint64_t{1} << 48;

/// The groups of one launch, in the pass's order. Once they look like too many, the rest are taken from the far end and
/// then ever more finely from between, so that those which fit the budget are spread over the launch.
class GroupOrder {
public:
    GroupOrder(std::uint64_t count, Order order, std::uint64_t seed) : count_(count), order_(order) {
        // A step that shares no factor with the count reaches every group.
        shift_ = scattered(seed) % count;
        stride_ = scattered(shift_) % count;
        while (std::gcd(stride_, count) != 1)
            ++stride_;
    }

    std::uint64_t left() const { return count_ - taken_; }
    void spread_out() { spread_from_ = spread_from_.value_or(taken_); }

    std::uint64_t next() {
        const std::uint64_t rank = spread_from_ ? count_ - 1 - next_spread(count_ - *spread_from_) : taken_;
        ++taken_;
        if (order_ == Order::shuffled)
            return static_cast<std::uint64_t>((static_cast<unsigned __int128>(rank) * stride_ + shift_) % count_);
        return order_ == Order::falling ? count_ - 1 - rank : rank;
    }

private:
    /// Counts with the bits reversed: 0, a half, a quarter, three quarters.
    std::uint64_t next_spread(std::uint64_t count) {
        for (;;) {
            std::uint64_t reversed = 0;
            const std::uint64_t number = counter_++;
            for (unsigned bit = 0; bit < static_cast<unsigned>(std::bit_width(count - 1)); ++bit)
                reversed = reversed << 1 | (number >> bit & 1);
            if (reversed < count)
                return reversed;
        }
    }

    std::uint64_t count_;
    Order order_;
    std::uint64_t shift_;
    std::uint64_t stride_;
    std::uint64_t taken_ = 0;
    std::optional<std::uint64_t> spread_from_;
    std::uint64_t counter_ = 0;
};

class Pass {
public:
    Pass(const Program& program, const SimulatedPass& pass, const PassMemory& memory)
        : program_(program), pass_(pass), known_(memory.known),
          machine_(program, varied_code(program, pass.variation), pass.variation, pass.seed, pass.is_watched),
          buffers_(machine_, pass, memory.data) {}

    PassAnswer run() {
        for (const ScriptLaunch& launch : pass_.script.launches) {
            run_all_times(launch);
            for (const ScriptRead& read : launch.reads)
                buffers_.read_back(read);
        }
        for (const WatchedOutput& output : pass_.outputs) {
            buffers_.report_undefined(output);
            if (answer_.is_sampled())
                buffers_.mark_known(output, known_.bytes(output.known_offset, output.size));
        }
        answer_.findings = machine_.findings(answer_.is_sampled());
        answer_.instructions = machine_.instructions();
        answer_.outputs = buffers_.outputs_hash();
        answer_.printed = machine_.printed();
        if (pass_.variation.freedom == Freedom::none)
            answer_.variations =
                variations_of(program_, pass_, machine_.blocks_run(),
                              std::ranges::count(answer_.findings, "signed-overflow", &Finding::rule) > 0);
        return std::move(answer_);
    }

private:
    bool has_ended() const { return answer_.was_cut_short || answer_.stopped_at; }
    bool is_past_budget() const { return machine_.instructions() > pass_.budget; }

    void run_all_times(const ScriptLaunch& launch) {
        const Kernel& kernel = program_.kernels.at(launch.kernel);
        const Geometry geometry = geometry_of(launch, kernel, pass_.program.compilation.target, pass_.variation);
        const auto [x, y, z] = geometry.global;
        if (static_cast<Wide>(x) * y * z >
            static_cast<Wide>(std::min(most_work_items, low_bits(program_.address_bits))))
            throw Unsupported("a launch of so many work-items");
        const std::uint64_t groups = volume(geometry.group_counts());
        // A sum that is too large to hold only has to stay the greater.
        answer_.groups += std::min(launch.times, most_work_items / groups) * groups;
        for (std::uint64_t time = 0; time < launch.times && !has_ended(); ++time) {
            const auto arguments = buffers_.arguments_of(launch, kernel, time);
            // Past the budget, each kernel is still sampled once.
            if (!started_.insert(launch.kernel).second && is_past_budget()) {
                unfinished_.emplace_back(arguments, false);
                if (time >= launch.rotate.size())
                    return;
                continue;
            }
            for (const auto& [earlier, trusts_stores] : std::exchange(unfinished_, {}))
                buffers_.forget(earlier, trusts_stores);
            machine_.spend(cost_of_launch);
            machine_.begin_launch(kernel, geometry, arguments);
            run_groups(groups, arguments);
            answer_.was_cut_short = answer_.was_cut_short || machine_.has_strayed();
        }
    }

    void run_groups(std::uint64_t count, const std::vector<std::vector<Slot>>& arguments) {
        // The first, the last and one between are run even past the budget, up to this limit.
        constexpr int least_sample = 3;
        const std::uint64_t limit = 2 * pass_.budget;
        const std::uint64_t start = machine_.instructions();
        GroupOrder order(count, machine_.order(), pass_.seed);
        bool was_abandoned = false;
        for (int extra = 0; order.left() > 0 && (!is_past_budget() || extra++ < least_sample);) {
            const std::uint64_t done = count - order.left();
            const Wide each = done == 0 ? 0 : static_cast<Wide>(machine_.instructions() - start) / done;
            if (is_past_budget() && machine_.instructions() + each > limit)
                break;
            if (done > 0 && machine_.instructions() + each * order.left() > pass_.budget)
                order.spread_out();
            const std::uint64_t before = machine_.instructions();
            const Ending ending = machine_.run_group(order.next(), limit);
            if (ending == Ending::finished) {
                ++answer_.groups_run;
                continue;
            }
            was_abandoned = true;
            if (machine_.has_errors()) {
                answer_.was_cut_short = true;
                return;
            }
            if (ending == Ending::out_of_instructions) {
                if (before <= pass_.budget)
                    answer_.stopped_at = machine_.last_place();
                break;
            }
            // Each group costs something, even if it ends at once.
            machine_.spend(1000);
        }
        if (order.left() > 0 || was_abandoned)
            unfinished_.emplace_back(arguments, !was_abandoned);
        answer_.has_partial_group = answer_.has_partial_group || was_abandoned;
    }

    const Program& program_;
    const SimulatedPass& pass_;
    const SharedMemory& known_;
    Machine machine_;
    Buffers buffers_;
    PassAnswer answer_;
    std::set<std::string> started_;
    /// The arguments of the launches that left groups out since the last one began, and whether those that ran ended.
    std::vector<std::pair<std::vector<std::vector<Slot>>, bool>> unfinished_;
};

} // namespace

PassAnswer run_pass(const Program& program, const SimulatedPass& pass, const PassMemory& memory) {
    return Pass(program, pass, memory).run();
}

} // namespace clport::simulator
