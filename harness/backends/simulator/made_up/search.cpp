#include "backends/simulator/made_up/search.hpp"

#include "backends/simulator/made_up/changes.hpp"
#include "backends/simulator/made_up/refutation.hpp"
#include "backends/simulator/made_up/steering.hpp"

#include <span>

namespace clport::simulator {
namespace {

// In instructions, so that a kernel's result is the same on every machine.
constexpr std::uint64_t first_launch_limit = 4'000'000;
constexpr std::uint64_t longest_launch = 16'000'000;
constexpr std::uint64_t steering_budget = 10'000'000;
constexpr std::uint64_t refutation_budget = 120'000'000;

/// How often the first launch is changed until it suits the kernel's arrays and barriers.
constexpr int most_adjustments = 4;
constexpr std::size_t patience_in_adjusting = 48;
constexpr std::size_t most_kept_findings = 16;
/// More than a kernel runs before its early returns.
constexpr std::size_t lines_past_guards = 40;

class Search {
public:
    Search(const Program& program, const ExploreQuestion& question) : subject_(program, question), trials_(subject_) {}

    Exploration run() && {
        check_hint(subject_);
        const Trial& base = adjusted(first_trial());
        std::uint64_t budget = trials_.spent() + steering_budget;
        add_within(usual_changes(base.guess, subject_), budget);
        steer(trials_, budget);
        budget = std::max(budget, trials_.spent()) + steering_budget;
        if (subject_.reading.sees_groups) {
            add_within(longer_loops(base.guess, subject_), budget);
            if (subject_.reading.has_barrier)
                steer_across_barriers(trials_, base.guess, budget);
        }
        rule_on_all();
        add_findings();
        add_coverage();
        return std::move(result_);
    }

private:
    struct Verdict {
        const Sighting* suspect;
        const Trial* witness;
        Ruling ruling;
    };

    void add_within(const Guesses& guesses, std::uint64_t budget) {
        for (const Guess& guess : guesses) {
            if (trials_.spent() <= budget)
                trials_.add(guess);
        }
    }

    const Trial& first_trial() {
        trials_.set_limit(first_launch_limit);
        const Trial* trial = trials_.add(first_guess(subject_));
        if (trial->stopped_at) {
            trials_.set_limit(longest_launch);
            Guess smaller = shrunk(trial->guess, subject_);
            const Trial* again = trials_.add(smaller);
            trial = again != nullptr ? again : &trials_.keep(trials_.watch(smaller, {}));
        }
        trials_.set_limit(trial->stopped_at ? first_launch_limit / 4
                                            : std::clamp(8 * trial->cost, first_launch_limit / 2, longest_launch));
        return *trial;
    }

    const Trial& adjusted(const Trial& first) {
        const Trial* trial = &first;
        for (int round = 0; round < most_adjustments; ++round) {
            const auto misfit = std::ranges::find_if(trial->sightings, [&](const Sighting& seen) {
                return seen.is_misfit() && verdict_on(seen) == nullptr;
            });
            if (misfit == trial->sightings.end())
                break;
            if (const Trial* refuter = judge(*misfit, *trial, patience_in_adjusting).refuter)
                trial = refuter;
        }
        return *trial;
    }

    const Verdict* verdict_on(const Sighting& seen) const {
        const auto found = std::ranges::find_if(
            verdicts_, [&](const Verdict& known) { return is_alike(*known.suspect, seen, subject_.program); });
        return found != verdicts_.end() ? &*found : nullptr;
    }

    Ruling judge(const Sighting& suspect, const Trial& witness, std::size_t patience = 0) {
        const std::uint64_t before = trials_.spent();
        // No one suspect takes more than half of what is left.
        const std::uint64_t left = refutation_budget - std::min(spent_on_refuting_, refutation_budget);
        const Ruling ruling = left < refutation_budget / 16 ? Ruling{Ruling::Kind::unsettled}
                                                            : rule_on(suspect, witness, trials_, left / 2, patience);
        spent_on_refuting_ += trials_.spent() - before;
        verdicts_.push_back({&suspect, &witness, ruling});
        for (const Sighting& other :
             ruling.refuter != nullptr ? std::span(witness.sightings) : std::span<const Sighting>()) {
            const auto is_same = [&](const Sighting& seen) { return is_alike(seen, other, subject_.program); };
            if (other.is_misfit() && verdict_on(other) == nullptr &&
                trials_.has_run(other.fault.position, ruling.refuter->exits) &&
                std::ranges::none_of(ruling.refuter->sightings, is_same) && !other.is_of_hinted_size &&
                other.fault.kind == suspect.fault.kind)
                verdicts_.push_back({&other, &witness, ruling});
        }
        return ruling;
    }

    /// Whether the trial also made a fault that comes from the guess, and that the suspect may follow from.
    bool is_tainted(const Trial& trial, const Sighting& suspect) const {
        const bool is_unset = suspect.fault.kind == Fault::Kind::unset_output;
        return std::ranges::any_of(trial.sightings, [&](const Sighting& other) {
            const bool is_same_object = other.fault.object == suspect.fault.object;
            // In another order, the other side of the race sets it.
            if (is_unset && other.fault.kind != Fault::Kind::unset_output &&
                (is_same_object || other.space == Space::local || other.is_misfit()))
                return true;
            const Verdict* verdict = verdict_on(other);
            const bool is_cause = other.fault.kind == Fault::Kind::divergence ||
                                  (other.fault.kind == Fault::Kind::overrun &&
                                   (suspect.is_collision() || suspect.space != Space::local)) ||
                                  (is_same_object && (other.is_misfit() || other.fault.kind == Fault::Kind::overrun ||
                                                      (other.is_collision() && !is_scattered(other.fault, subject_))));
            return is_cause && &other != &suspect && verdict != nullptr && verdict->ruling.kind != Ruling::Kind::stands;
        });
    }

    /// The fault with no verdict that comes first, in the trial that shows it most cleanly.
    std::pair<const Sighting*, const Trial*> next_suspect() const {
        std::pair<const Sighting*, const Trial*> next;
        std::optional<std::tuple<int, std::size_t, std::ptrdiff_t>> best;
        for (const Trial& trial : trials_.all()) {
            for (const Sighting& seen : trial.sightings) {
                const int urgency = seen.is_misfit() || seen.fault.kind == Fault::Kind::overrun ? 0
                                    : seen.is_collision()                                       ? 1
                                    : seen.space == Space::local                                ? 2
                                                                                                : 3;
                const std::tuple rank(urgency, trial.strays,
                                      std::ranges::count_if(trial.sightings, &Sighting::is_misfit));
                if ((best && *best <= rank) || verdict_on(seen) != nullptr ||
                    (!seen.is_misfit() && is_tainted(trial, seen)))
                    continue;
                best = rank;
                next = {&seen, &trial};
            }
        }
        return next;
    }

    void rule_on_all() {
        for (auto [suspect, witness] = next_suspect(); suspect != nullptr && standing() < most_kept_findings;
             std::tie(suspect, witness) = next_suspect())
            judge(*suspect, *witness);
    }

    std::size_t standing() const {
        return std::ranges::count(verdicts_, Ruling::Kind::stands, [](const Verdict& one) { return one.ruling.kind; });
    }

    /// One fault in the use of an array shows on many lines, so the first stands for the others.
    void add_findings() {
        std::map<std::pair<Fault::Kind, std::uint32_t>, std::size_t> firsts;
        for (const auto& [suspect, witness, ruling] : verdicts_) {
            const Finding& finding = suspect->finding;
            if (ruling.kind == Ruling::Kind::unsettled)
                result_.unsettled.push_back({finding.place, finding.rule});
            if (ruling.kind != Ruling::Kind::stands)
                continue;
            const auto [first, is_new] =
                firsts.try_emplace({suspect->fault.kind, suspect->fault.object}, result_.findings.size());
            result_.findings.push_back(
                {finding, witness->launch, is_new ? std::nullopt : std::optional(first->second)});
        }
    }

    void add_coverage() {
        const Program& program = subject_.program;
        std::map<std::string, std::map<int, bool>> lines;
        for (const Instruction& in : program.code) {
            // A jump has the place of a closing brace, or of whatever came before it.
            if (const Place& place = program.place_of(in.position);
                place.line != 0 && (in.op != Op::jump && in.op != Op::leave))
                lines[place.file][place.line] |= trials_.has_run(in.position, trials_.exits());
        }
        for (const auto& [file, numbers] : lines) {
            for (const auto& [line, has_run] : numbers)
                (has_run ? result_.run : result_.unrun)[file].push_back(line);
        }
        result_.launches = static_cast<int>(trials_.all().size());
        if (!is_entered())
            name_obstacle();
    }

    /// Some kernels write only where they have found what they search for.
    bool is_entered() const {
        const auto has_run = [&](Position position) { return trials_.has_run(position, trials_.exits()); };
        const std::vector<Position>& writes = subject_.reading.output_writes;
        if (std::ranges::any_of(writes, has_run) || !result_.findings.empty())
            return true;
        std::size_t lines = 0;
        for (const auto& [file, numbers] : result_.run)
            lines += numbers.size();
        return std::ranges::any_of(trials_.all(), &Trial::has_finished_group) &&
               (writes.empty() || lines >= lines_past_guards);
    }

    void name_obstacle() {
        const std::vector<Position> branches = open_branches(trials_);
        const Position position =
            trials_.all().front().stopped_at.value_or(branches.empty() ? subject_.kernel().start : branches.back());
        result_.blocked_at = subject_.program.place_of(position);
        const Instruction& end = subject_.program.code[trials_.end_of_block(position)];
        const Influences& sources = end.op == Op::branch && !trials_.all().front().stopped_at
                                        ? subject_.dependence[end.a]
                                        : subject_.reading.decisive;
        for (const std::size_t input : subject_.dependence.inputs_in(sources))
            add_once(result_.wanted_keys, "args." + split(subject_.dependence.inputs()[input].name, '[')[0]);
        for (std::size_t at = 0; at < subject_.signature().parameters.size(); ++at) {
            if (sources[influence::data_of(at)])
                add_once(result_.wanted_keys, "args." + subject_.signature().parameters[at].name);
        }
        if (result_.wanted_keys.empty())
            result_.wanted_keys = {"global", "local"};
    }

    const Subject subject_;
    Trials trials_;
    std::vector<Verdict> verdicts_;
    std::uint64_t spent_on_refuting_ = 0;
    Exploration result_;
};

} // namespace

Exploration search_launches(const Program& program, const ExploreQuestion& question) {
    return Search(program, question).run();
}

} // namespace clport::simulator
