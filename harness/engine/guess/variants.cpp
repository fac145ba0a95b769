#include "engine/guess/variants.hpp"

#include "engine/compile.hpp"
#include "engine/guess/doubts.hpp"
#include "engine/guess/lint_answers.hpp"
#include "engine/guess/search.hpp"
#include "formats/embedded/holes.hpp"
#include "formats/embedded/kernel_heads.hpp"
#include "formats/embedded/pieces.hpp"
#include "formats/target/targets.hpp"

#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

namespace clport::guess {
namespace {

constexpr std::size_t most_alternatives = 3;
constexpr std::size_t most_switched_variants = 5;

/// What the variant has that the base lacks, such as "FAST,N=4".
std::string variant_name(const Guess& variant, const Guess& base, const Guess& cause) {
    Strings parts;
    for (const Assumption& each : cause) {
        const Assumption* old = find_assumption(base, each.kind, key_of(each));
        const Assumption* now = find_assumption(variant, each.kind, key_of(each));
        if (now != nullptr && (old == nullptr || old->value != now->value))
            parts.push_back(now->value == "1" || now->value.empty() ? key_of(*now) : now->name + "=" + now->value);
    }
    constexpr std::size_t most_parts = 4;
    if (const std::size_t count = parts.size(); count > most_parts) {
        parts.resize(most_parts - 1);
        parts.push_back("+" + std::to_string(count - parts.size()));
    }
    return replace_all(join(parts, ","), {&embedded::hole_end, 1}, "");
}

class Explorer {
public:
    Explorer(const Program& stated, const Surroundings& around, Workbench& bench)
        : search_(stated, around, bench), around_(around), bench_(bench) {}

    std::vector<Program> explore(bool has_cases) {
        base_ = settled_base();
        const bool is_unchanged = base_.guess.empty() && !base_.errors.empty();
        programs_.push_back(finished(base_, ""));
        if (has_cases || is_unchanged)
            return std::move(programs_);
        const std::size_t own_kernels = note_kernels(base_.guess);
        add_switched();
        add_template_branches();
        if (base_.errors.empty())
            add_alternatives();
        if (own_kernels == 0 && !compiled_.empty())
            programs_.erase(programs_.begin());
        return std::move(programs_);
    }

private:
    /// A file and a branch of it, which outlast a reading.
    using Stretch = std::pair<std::string, int>;

    Outcome settled_base() {
        const Guess first = search_.first_guess();
        if (std::ranges::count(first, Assumed::hole, &Assumption::kind) > 0)
            return search_.settle(first);
        const Program program = with_guess(search_.stated(), first);
        const auto may_be_cured = [&](const Finding& each) {
            return is_among(each.rule, "needs-configuration undeclared-name syntax-error missing-pragma") ||
                   (each.rule == "compile-error" && (!first.empty() || contains(each.message, "preprocessor")));
        };
        // The analyzer shares most among the targets in their own order, which starts with the plainest.
        static const Target plainest = default_targets().front();
        if (bench_.settings().targets.empty() && skip_reason(program, plainest).empty() &&
            contains(bench_.settings().stages, Stage::lint) &&
            std::ranges::none_of(lint_ahead(program, plainest, bench_).findings, may_be_cured))
            lint_default_targets_ahead(program, bench_);
        const LintAnswer survey = lint_ahead(program, chosen_target(bench_), bench_);
        if (survey.parses ||
            (std::ranges::none_of(survey.findings, may_be_cured) && footing_of(first) != Footing::guess)) {
            lint_default_targets_ahead(program, bench_);
            return {first};
        }
        search_.allow_only(survey);
        return search_.settle(first);
    }

    std::vector<Spot> kernels_of(const Reading& reading) const {
        std::vector<Spot> spots;
        const auto subject = std::ranges::find(reading.walk.units, reading.walker.pieces().back().get());
        for (auto unit = subject; unit != reading.walk.units.end(); ++unit)
            append(spots, kernel_spots(**unit, reading.walk.units));
        return spots;
    }

    /// Returns how many stretches with kernels are new.
    std::size_t note_kernels(const Guess& guess) {
        const std::size_t known = compiled_.size();
        Reading& reading = search_.read(base_.guess);
        const Walk walk = reading.walker.walk(macro_values(guess));
        for (const Spot spot : walk.taken)
            taken_.emplace(spot.unit->file, spot.branch);
        for (const Spot spot : kernels_of(reading)) {
            if (walk.taken.contains(spot))
                compiled_.emplace(spot.unit->file, spot.branch);
        }
        return compiled_.size() - known;
    }

    Program finished(const Outcome& outcome, const std::string& variant) {
        const std::optional<Finding> lack = lack_of(outcome, search_);
        Program program = with_guess(search_.stated(), lack ? search_.with_stand_ins(outcome) : outcome.guess);
        program.rivals = rivals_of(program.assumptions, search_);
        program.lack = lack;
        if (!variant.empty())
            program.variant = variant;
        return program;
    }

    /// False for a variant that is there already, or is meant for one vendor's devices.
    bool add_variant(const Outcome& outcome, const Guess& cause, bool is_hosts_choice) {
        const std::string name = variant_name(outcome.guess, base_.guess, cause);
        if (name.empty() || std::ranges::count(programs_, name, &Program::variant) > 0)
            return false;
        Program program = finished(outcome, name);
        static const Target plainest = default_targets().front();
        const LintAnswer answer = lint_ahead(program, plainest, bench_);
        const auto is_vendors = [](const Finding& each) {
            return is_among(each.rule, "vendor-builtin inline-assembly");
        };
        if (std::ranges::any_of(answer.findings, is_vendors))
            return false;
        // A host asks the device before it chooses doubles or halves.
        if (is_hosts_choice || names_precision(name))
            append(program.requirements, answer.offered_requirements);
        lint_default_targets_ahead(program, bench_);
        programs_.push_back(std::move(program));
        note_kernels(outcome.guess);
        return true;
    }

    /// The sets of constant options that the host may pass, as far as the program looks at them.
    std::vector<Guess> option_sets() {
        const Uses& uses = search_.read(base_.guess).uses;
        std::map<std::tuple<bool, std::string, int>, Guess> groups;
        std::set<std::string> names = uses.tested_names();
        for (const auto& [name, value] : macro_values(base_.guess))
            names.insert(name);
        for (const std::string& name : names) {
            const std::vector<SeenMacro>& all = search_.evidence().macros_named(name);
            const Assumption* assumed = find_assumption(base_.guess, Assumed::macro, name);
            if (assumed == nullptr && (search_.is_stated(name) || name.starts_with("cl_")))
                continue;
            for (const SeenMacro& seen : all) {
                const embedded::HostMacro& macro = *seen.macro;
                const bool is_as_near = macro.place.file == all[0].macro->place.file;
                const bool may_be_others = macro.is_line || seen.is_in_build_file;
                // Which of a preamble's own alternatives goes with which branch of the program is not known.
                if (macro.is_line && assumed != nullptr && macro.is_conditional && !uses.is_tested(name))
                    continue;
                if (is_constant(macro) && is_as_near && (seen.is_related || !may_be_others || assumed != nullptr)) {
                    const Footing footing = seen.is_related      ? Footing::shown
                                            : assumed != nullptr ? assumed->footing
                                                                 : Footing::switch_on;
                    assume(groups[{!seen.is_related, macro.place.file, std::abs(macro.group)}],
                           as_passed(macro, footing));
                }
            }
        }
        std::vector<Guess> sets;
        sets.reserve(groups.size());
        for (auto& [key, set] : groups)
            sets.push_back(std::move(set));
        return sets;
    }

    void add_alternatives() {
        std::size_t tried = 0;
        std::set<std::string> seen;
        for (const Guess& set : option_sets()) {
            if (variant_name(set, base_.guess, set).empty() || !seen.insert(text_of(set)).second ||
                tried == most_alternatives || programs_.size() > most_alternatives)
                continue;
            // The base's own switches would hide the alternative. The search puts back those that it still needs.
            Guess guess = base_.guess;
            const Uses& uses = search_.read(base_.guess).uses;
            std::erase_if(guess, [&](const Assumption& each) {
                return each.kind == Assumed::macro && !uses.is_in_code(key_of(each));
            });
            for (const Assumption& each : set)
                assume(guess, each);
            const auto is_in_code = [&](const Assumption& each) { return uses.is_in_code(key_of(each)); };
            if (std::ranges::none_of(set, is_in_code) && !takes_new_branch(guess))
                continue;
            ++tried;
            const Outcome outcome = search_.settle(guess);
            if (outcome.errors.empty() ||
                (footing_of(outcome.guess) == Footing::shown && !lack_of(outcome, search_) && !names_missing(outcome)))
                add_variant(outcome, set, true);
        }
    }

    bool takes_new_branch(const Guess& guess) {
        Reading& reading = search_.read(base_.guess);
        const std::set<Spot> taken = reading.walker.walk(macro_values(guess)).taken;
        return std::ranges::any_of(taken, [&](Spot spot) { return !taken_.contains({spot.unit->file, spot.branch}); });
    }

    static bool names_missing(const Outcome& outcome) {
        return std::ranges::any_of(outcome.errors, [](const ProbeError& error) {
            return error.kind != ProbeError::Kind::other && error.kind != ProbeError::Kind::syntax;
        });
    }

    /// The base with kernels switched on that no variant has yet: as many stretches of them as go together, up to
    /// `most`.
    Guess with_more_kernels(std::size_t most, std::vector<Stretch>& gained) {
        Guess guess = base_.guess;
        Reading& reading = search_.read(base_.guess);
        std::vector<Spot> reached;
        for (const Spot spot : kernels_of(reading)) {
            const Stretch key(spot.unit->file, spot.branch);
            if (compiled_.contains(key) || hopeless_.contains(key) || contains(reached, spot) || reached.size() == most)
                continue;
            const std::optional<Guess> way = search_.reaching(spot, guess, reading, Footing::switch_on);
            const Walk walk = way ? reading.walker.walk(macro_values(*way)) : Walk();
            if (way && std::ranges::all_of(reached, [&](Spot each) { return walk.taken.contains(each); })) {
                guess = *way;
                reached.push_back(spot);
                gained.push_back(key);
            } else if (reached.empty()) {
                hopeless_.insert(key);
            }
        }
        return guess;
    }

    void add_switched() {
        std::size_t most = SIZE_MAX;
        for (std::size_t tried = 0; tried < 2 * most_switched_variants && programs_.size() <= most_switched_variants;
             ++tried) {
            std::vector<Stretch> gained;
            const Guess guess = with_more_kernels(most, gained);
            if (gained.empty())
                return;
            const Outcome outcome = search_.settle(guess);
            const bool is_sound = outcome.errors.size() <= base_.errors.size() || !lack_of(outcome, search_);
            most = !is_sound && gained.size() > 1 ? gained.size() / 2 : SIZE_MAX;
            if (most != SIZE_MAX)
                continue;
            if (is_sound || compiled_.empty())
                add_variant(outcome, guess, false);
            hopeless_.insert(gained.begin(), gained.end());
        }
    }

    void add_template_branches() {
        const std::string& text = around_.unit(embedded::pieces_of(search_.stated()).back())->text.text;
        if (embedded::holes_in(text).empty())
            return;
        for (const embedded::KernelHead& head : embedded::kernel_heads(text)) {
            Guess guess = base_.guess;
            for (const auto& [name, value] : embedded::branches_to(text, head.name.data() - text.data())) {
                if (const Assumption* old = find_assumption(guess, Assumed::hole, hole_key(name)))
                    guess[old - guess.data()].value = value;
            }
            if (text_of(guess) != text_of(base_.guess) && programs_.size() <= most_switched_variants)
                add_variant(search_.settle(guess), guess, false);
        }
    }

    Search search_;
    const Surroundings& around_;
    Workbench& bench_;
    Outcome base_;
    std::vector<Program> programs_;
    std::set<Stretch> taken_;
    std::set<Stretch> compiled_;
    std::set<Stretch> hopeless_;
};

} // namespace

std::vector<Program> likely_programs(const Program& stated, bool has_cases, const Surroundings& around,
                                     Workbench& bench) {
    std::vector<Program> programs = Explorer(stated, around, bench).explore(has_cases);
    // Lint uses guessed values, and made-up launches say what would confirm them. Other stages say what the file lacks.
    const Program& base = programs.front();
    const bool makes_up_launches = contains(bench.settings().stages, Stage::simulate) && !has_cases;
    if (!contains(bench.settings().stages, Stage::lint) && !makes_up_launches && base.string.empty() &&
        base.holes.empty() && (base.lack || footing_of(base.assumptions) == Footing::guess))
        return {stated};
    return programs;
}

} // namespace clport::guess
