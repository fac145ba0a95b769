#include "stages/simulate/hazards.hpp"

#include "stages/run/output_judge.hpp"
#include "stages/simulate/simulated_case.hpp"

#include <fmt/format.h>

#include <set>

namespace clport {
namespace {

bool is_arithmetic(const Variation& variation) {
    return variation.freedom >= Freedom::accuracy;
}

bool is_of_size(const Variation& variation) {
    return variation.freedom == Freedom::group_size || variation.freedom == Freedom::sub_group_size;
}

/// Says that only some devices have the fault, which makes it a warning. A race needs no device's help.
void blame(Finding& finding, const Variation& variation, const std::string& condition) {
    finding.message += "; this is where " + condition;
    finding.hazard = {variation.freedom, "", condition};
    if (variation.freedom != Freedom::order && (finding.rule != "data-race" || is_arithmetic(variation)))
        finding.severity = Severity::warning;
    if (variation.sites.size() == 1)
        finding.notes.push_back({variation.sites.front(), "the kernel first depends on that here"});
}

/// Whether an element that one group wrote can be judged without the others.
bool suits_sampling(const BoundCase& bound) {
    const auto is_of_whole = [](const BoundExpectation& one) { return one.stated->is_unordered || one.tolerance.nmse; };
    return bound.steps.size() == 1 && bound.steps.front().times == 1 && !bound.stated->judge &&
           std::ranges::none_of(bound.expectations, is_of_whole);
}

class HazardSearch {
public:
    HazardSearch(const Job& job, const PreparedProgram& program, const BoundCase& bound, Workbench& bench)
        : job_(job), program_(program), bound_(bound), bench_(bench), case_(bound, program.compilation, bench) {}

    Simulation run() {
        first_ = case_.pass({}, instruction_budget, true);
        result_.printed = first_.printed;
        result_.is_sampled = first_.is_sampled() && !first_.stopped_at;
        result_.findings = first_.findings;
        if (first_.stopped_at) {
            result_.cut_short = fmt::format("the simulator stopped after {} million instructions, at line {} of {}: "
                                            "one work-group takes longer, or never ends",
                                            first_.instructions / 1'000'000, first_.stopped_at->line,
                                            fs::path(first_.stopped_at->file).filename().string());
            return std::move(result_);
        }
        std::optional<OutputJudge::Verdict> verdict = judged(first_, {});
        if (verdict && verdict->findings.empty() && !first_.is_sampled())
            look_for_unwritten(*verdict);
        if (verdict)
            result_.outputs = verdict->reports;
        if (has_error(first_.findings)) {
            conclude_faulty(verdict);
            return std::move(result_);
        }
        note_what_is_left_out(verdict.has_value());
        if (verdict)
            wrong_ = verdict->findings;
        is_compared_ = verdict.has_value();
        for (const Variation& variation : first_.variations)
            vary(variation);
        if (!passes_somewhere_)
            append(result_.findings, wrong_);
        return std::move(result_);
    }

private:
    /// Thrown where a reference that is itself simulated does not fit the budget.
    struct ReferenceSampled {};

    std::uint64_t budget_of_variation() const {
        if (!first_.is_sampled())
            return std::max(instruction_budget, 2 * first_.instructions);
        // A smaller sample is enough to show a hazard, but one that passes may only have missed what is wrong.
        const std::uint64_t each = first_.instructions / std::max<std::uint64_t>(first_.groups_run, 1);
        return wrong_.empty() ? std::clamp(3 * each, instruction_budget / 8, instruction_budget) : instruction_budget;
    }

    /// A reference that is another kernel runs on the same device, and so under the same variation.
    const OutputJudge& judge_for(const Variation& variation) {
        const auto is_kernel = [](const BoundExpectation& one) {
            return one.stated->reference == Expectation::Reference::kernel;
        };
        const auto launch = [&](const BoundCase& reference) {
            SimulatedCase other(reference, program_.compilation, bench_, Poison::second);
            Variation everywhere = variation;
            everywhere.site_count.reset();
            const PassAnswer answer = other.pass(everywhere, instruction_budget, variation.freedom == Freedom::none);
            if (has_error(answer.findings) && variation.freedom == Freedom::none) {
                const Finding& fault = *std::ranges::find(answer.findings, Severity::error, &Finding::severity);
                throw WorkerFailure(WorkerFailure::Kind::error,
                                    fmt::format("at line {}, {}", fault.place.line, fault.message));
            }
            if (answer.groups_run < answer.groups)
                throw ReferenceSampled();
            return std::move(other).release();
        };
        if (!judge_ || std::ranges::any_of(bound_.expectations, is_kernel))
            judge_.emplace(job_, program_, bound_, bench_, launch);
        return *judge_;
    }

    /// Nothing where what the pass left cannot be compared.
    std::optional<OutputJudge::Verdict> judged(const PassAnswer& answer, const Variation& variation) {
        if (answer.was_cut_short || answer.has_partial_group || (answer.is_sampled() && !suits_sampling(bound_)))
            return std::nullopt;
        try {
            return judge_for(variation).judge(case_.run(), Poison::first);
        } catch (const ReferenceSampled&) {
            return std::nullopt;
        }
    }

    void look_for_unwritten(OutputJudge::Verdict& verdict) {
        const OutputJudge::Suspects suspects = judge_->suspects(case_.run(), Poison::first);
        if (suspects.empty())
            return;
        SimulatedCase again(bound_, program_.compilation, bench_, Poison::second);
        again.pass({}, instruction_budget, false);
        verdict = judge_->judge(again.run(), Poison::second);
        if (verdict.findings.empty())
            judge_->convict(suspects, judge_->suspects(again.run(), Poison::second), verdict);
    }

    /// A fault that another size of group or sub-group avoids is a hazard of the size that the first pass took.
    void weigh_against_other_sizes() {
        for (const Variation& variation : first_.variations) {
            if (!is_of_size(variation) || !has_error(result_.findings))
                continue;
            const PassAnswer other = pass_under(variation);
            if (other.stopped_at || has_error(other.findings) || other.is_sampled() != first_.is_sampled())
                continue;
            for (Finding& finding : result_.findings) {
                if (finding.severity == Severity::error && !finding.hazard)
                    blame(finding, variation, variation.usual);
            }
        }
    }

    /// A wrong result most likely follows from the faults, so it is shown only once they are silenced.
    void conclude_faulty(const std::optional<OutputJudge::Verdict>& verdict) {
        const auto error = std::ranges::find(result_.findings, Severity::error, &Finding::severity);
        if (verdict) {
            error->further = verdict->findings;
            result_.gaps.emplace_back("the first pass found a fault, so the case was not varied");
        } else {
            result_.cut_short = "the first pass found a fault, and nothing was compared";
        }
        weigh_against_other_sizes();
    }

    void note_what_is_left_out(bool is_compared) {
        const bool has_reference = !bound_.expectations.empty() || bound_.stated->judge;
        if (first_.is_sampled()) {
            result_.gaps.push_back(fmt::format("the simulator's budget covered {} of {} work-groups{}",
                                               first_.groups_run, first_.groups,
                                               !has_reference ? ""
                                               : is_compared  ? ", and only what they alone wrote was compared"
                                                              : ", which were watched and not compared"));
        } else if (!is_compared) {
            result_.gaps.emplace_back("the reference kernel is past the simulator's budget, so nothing was compared");
        }
    }

    PassAnswer pass_under(const Variation& variation) {
        return case_.pass(variation, budget_of_variation(), !is_arithmetic(variation) || first_.is_sampled());
    }

    /// What the references have against a pass; nothing where they cannot say.
    std::optional<std::vector<Finding>> objections(const PassAnswer& answer, const Variation& variation) {
        if (!is_compared_ || answer.stopped_at)
            return std::nullopt;
        if (answer.outputs == first_.outputs && !answer.is_sampled() && !first_.is_sampled())
            return wrong_;
        const auto verdict = judged(answer, variation);
        return verdict ? std::optional(verdict->findings) : std::nullopt;
    }

    /// The site at which the variation first turns the verdict, if it is applied at ever more of them.
    Place deciding_site(Variation variation) {
        std::size_t low = 1;
        for (std::size_t high = variation.sites.size(); low < high;) {
            const std::size_t middle = (low + high) / 2;
            variation.site_count = middle;
            const auto found = objections(pass_under(variation), variation);
            if (!found || found->empty() != wrong_.empty())
                high = middle;
            else
                low = middle + 1;
        }
        return variation.sites[low - 1];
    }

    void add_hazard(const Place& place, std::string message, Hazard cause, const std::vector<Finding>& wrong) {
        Finding& added = result_.findings.emplace_back(Finding{.rule = "wrong-result",
                                                               .severity = Severity::warning,
                                                               .place = place,
                                                               .message = std::move(message),
                                                               .hazard = std::move(cause)});
        for (const Finding& finding : wrong)
            added.notes.push_back({finding.place, finding.message});
    }

    /// Adds those that no earlier pass found, and says whether the pass found any error.
    bool add_faults(const PassAnswer& answer, const Variation& variation) {
        for (Finding finding : answer.findings) {
            const auto is_same = [&](const Finding& known) {
                return known.rule == finding.rule && known.place.line == finding.place.line &&
                       known.place.file == finding.place.file;
            };
            if (std::ranges::any_of(result_.findings, is_same))
                continue;
            blame(finding, variation, variation.varied);
            result_.findings.push_back(std::move(finding));
        }
        return has_error(answer.findings);
    }

    void vary(const Variation& variation) {
        const std::pair freedom(variation.freedom, variation.subject);
        if (blamed_.contains(freedom) ||
            (is_arithmetic(variation) && (passes_somewhere_ || (!is_compared_ && first_.is_sampled()))))
            return;
        const PassAnswer answer = pass_under(variation);
        if (add_faults(answer, variation)) {
            blamed_.insert(freedom);
            return;
        }
        if (answer.stopped_at && !first_.is_sampled() && answer.instructions / 8 > first_.instructions) {
            blamed_.insert(freedom);
            return add_hazard(*answer.stopped_at,
                              fmt::format("this ends where {}, and had not after {} million instructions where {}",
                                          variation.usual, answer.instructions / 1'000'000, variation.varied),
                              {variation.freedom, variation.usual, variation.varied}, {});
        }
        const auto found = objections(answer, variation);
        if (!found && is_compared_)
            result_.gaps.push_back("nothing was compared where " + variation.varied);
        // Another order or size of groups samples other elements.
        const bool is_other_sample = answer.is_sampled() && !is_arithmetic(variation);
        if (!found || found->empty() == wrong_.empty() || passes_somewhere_ || (found->empty() && is_other_sample))
            return;
        blamed_.insert(freedom);
        const bool passes = found->empty();
        const Hazard hazard{variation.freedom, passes ? variation.varied : variation.usual,
                            passes ? variation.usual : variation.varied};
        add_hazard(deciding_site(variation),
                   fmt::format("the result is right only where {}; it is wrong where {}", hazard.right, hazard.wrong),
                   hazard, passes ? wrong_ : *found);
        passes_somewhere_ = passes;
    }

    const Job& job_;
    const PreparedProgram& program_;
    const BoundCase& bound_;
    Workbench& bench_;
    SimulatedCase case_;
    std::optional<OutputJudge> judge_;
    PassAnswer first_;
    bool is_compared_ = false;
    /// What the references have against the first pass.
    std::vector<Finding> wrong_;
    /// The first pass fails, and a variation does not.
    bool passes_somewhere_ = false;
    std::set<std::pair<Freedom, std::string>> blamed_;
    Simulation result_;
};

} // namespace

Simulation simulate_case(const Job& job, const PreparedProgram& program, const BoundCase& bound, Workbench& bench) {
    return HazardSearch(job, program, bound, bench).run();
}

} // namespace clport
