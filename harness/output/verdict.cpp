#include "output/verdict.hpp"

#include "model/json.hpp"
#include "output/gaps.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

namespace clport {
namespace {

/// The programs, cases, targets and devices of some checks.
class Extent {
public:
    /// Of the checks whose grade lies from `first` to `last`.
    Extent(const Results& results, Grade first, Grade last) {
        for (const Check& check : results.checks) {
            if (const Grade grade = grade_of(check); grade < first || grade > last)
                continue;
            ++checks_;
            (check.stage == Stage::run || !check.case_name.empty() ? cases_ : programs_)
                .emplace(check.group, check.subject);
            cells_.emplace(check.group, check.on);
            add_once(on_, check.on);
            if (is_of_devices(check.stage) || std::ranges::count(results.devices, check.on, &Device::id) > 0)
                add_once(devices_, check.on);
        }
    }

    explicit operator bool() const { return checks_ > 0; }
    std::size_t checks() const { return checks_; }
    std::size_t rows() const { return programs_.size() + cases_.size(); }
    bool has_devices() const { return !devices_.empty(); }

    /// Says no more than is so: not every row need have a check in every column.
    std::string where() const {
        const std::string names = on_.size() <= 3 ? in_prose(on_) : columns();
        return cells_.size() < rows() * on_.size() ? "at least one of " + names : names;
    }

    /// "2 of 36 programs and 1 of 4 cases".
    std::string share_of(const Extent& all) const {
        const bool has_both = !programs_.empty() && !cases_.empty();
        const auto share = [&](std::size_t part, std::size_t whole, std::string_view noun) {
            // "2 of 36 programs and 4 cases" would read as 2 of 40.
            return (part == whole && !has_both ? "" : fmt::format("{} of ", part)) + counted(whole, noun);
        };
        return both(programs_.size(), share(programs_.size(), all.programs_.size(), "program"), cases_.size(),
                    share(cases_.size(), all.cases_.size(), "case"));
    }

    /// "4 targets and 1 device".
    std::string columns() const {
        const std::size_t targets = on_.size() - devices_.size();
        return both(targets, counted(targets, "target"), devices_.size(), counted(devices_.size(), "device"));
    }

private:
    static std::string both(std::size_t a, const std::string& first, std::size_t b, const std::string& second) {
        return a == 0 ? second : b == 0 ? first : first + " and " + second;
    }

    std::size_t checks_ = 0;
    std::set<std::pair<std::string_view, std::string_view>> programs_;
    std::set<std::pair<std::string_view, std::string_view>> cases_;
    std::set<std::pair<std::string_view, std::string_view>> cells_;
    Strings on_;
    Strings devices_;
};

/// What keeps the run from being a success, the gravest first.
Strings objections(const Results& results, const Extent& faulty, const Extent& checked) {
    const Extent all(results, Grade::fail, Grade::skip);
    Strings found;
    if (faulty) {
        found.push_back(
            fmt::format("{} {} on {}.", faulty.share_of(all), faulty.rows() == 1 ? "fails" : "fail", faulty.where()));
    }
    if (results.fail_on_skip && leaves_work_undone(results))
        found.emplace_back("Not every kernel and case was checked, as --fail-on-skip demands.");
    if (const Strings gaps = missing_shards(results); !gaps.empty())
        found.push_back(fmt::format("The results are incomplete: {}.", join(gaps, "; ")));
    if (const Extent errors(results, Grade::error, Grade::error); errors)
        found.push_back(counted(errors.checks(), "check") + " could not be carried out.");
    if (const Extent unconfigured(results, Grade::unconfigured, Grade::unconfigured); unconfigured) {
        found.push_back(unconfigured.share_of(all) + " cannot be checked without configuration: a -D or a header "
                                                     "is missing.");
    }
    if (!checked)
        found.emplace_back(all ? "Nothing was checked: every check was skipped." : "Nothing was checked.");
    for (const std::string& absence : results.absent_devices)
        found.push_back("A device that was needed is absent: " + absence);
    return found;
}

std::string success(const Extent& checked, const std::map<Grade, std::size_t>& counts) {
    if (counts.size() == 1 && counts.contains(Grade::pass)) {
        return fmt::format("{}{} passed, on {}.", checked.checks() == 1 ? "" : "All ",
                           counted(checked.checks(), "check"), checked.columns());
    }
    const bool known_faults = counts.contains(Grade::xfail) || counts.contains(Grade::baselined);
    return fmt::format("No {}failure on {}.", known_faults ? "unexpected " : "", checked.columns());
}

Strings caveats(const Results& results, const Extent& checked) {
    Strings found;
    for (const std::string& note : results.notes)
        found.push_back(note + ".");
    if (results.shard)
        found.push_back(fmt::format("This is only shard {} of {}.", results.shard->index, results.shard->count));
    for (const DriverProblem& problem : notable_driver_problems(results))
        found.push_back(fmt::format("The driver {} is unusable: {}", problem.driver, problem.cause));
    if (!checked)
        return found;
    using Reasons = std::map<std::string, std::string>;
    const auto add_skipped = [&](std::string_view heading, const Reasons& skipped, const Reasons& named_before) {
        Strings groups;
        for (const auto& [group, reason] : skipped) {
            if (!named_before.contains(group))
                groups.push_back(group);
        }
        if (!groups.empty())
            found.push_back(fmt::format("{}: {}.", heading, some_of(groups)));
    };
    const Reasons everywhere = always_skipped(results, Stage::lint, Stage::simulate);
    add_skipped("Skipped everywhere", everywhere, {});
    if (const Strings unpaired = unpaired_structs(results); !unpaired.empty())
        found.push_back(fmt::format("Never compared with a host's struct (see --host): {}.", some_of(unpaired)));
    add_skipped("Never linted", always_skipped(results, Stage::lint, Stage::lint), everywhere);
    if (checked.has_devices())
        add_skipped("Never built on a real device", always_skipped(results, Stage::build, Stage::run), everywhere);
    else
        found.emplace_back("Nothing was built or run on a real device.");
    add_skipped("Never simulated", always_skipped(results, Stage::simulate, Stage::simulate), everywhere);
    return found;
}

std::string summary_of(const Results& results, const Entry& entry) {
    static const std::map<Status, std::string> without_rule{
        {Status::fail, "A check failed at no one place in the source."},
        {Status::crash, "A driver or compiler crashed."},
        {Status::timeout, "A check did not end within --timeout."},
        {Status::error, "A check could not be carried out."}};
    if (!entry.has_rule)
        return without_rule.at(entry.checks.front()->status);
    const auto text = results.rules.find(entry.finding.rule);
    return text == results.rules.end() ? "" : text->second.summary;
}

std::vector<Cause> causes_of(const Results& results, const std::vector<Entry>& entries) {
    std::map<std::string, Cause> by_rule;
    std::set<std::pair<const Cause*, const Check*>> blamed;
    for (const Entry& entry : entries) {
        if (!is_open(entry))
            continue;
        Cause& cause = by_rule[entry.finding.rule];
        if (cause.entries++ == 0)
            cause = {entry.finding.rule, summary_of(results, entry), &entry, 1};
        if (entry.standing == cause.example->standing && entry.checks.size() > cause.example->checks.size())
            cause.example = &entry;
        for (const Check* check : entry.checks) {
            add_once(cause.on, check->on);
            if (is_failure(check->status) && entry.finding.severity <= results.fail_on)
                cause.failed_checks += blamed.emplace(&cause, check).second ? 1 : 0;
        }
    }
    std::vector<Cause> causes;
    causes.reserve(by_rule.size());
    for (auto& [rule, cause] : by_rule)
        causes.push_back(std::move(cause));
    std::ranges::stable_sort(causes, [](const Cause& a, const Cause& b) {
        return std::tuple(a.example->standing, harm_of(b.example->finding), b.failed_checks, b.entries) <
               std::tuple(b.example->standing, harm_of(a.example->finding), a.failed_checks, a.entries);
    });
    return causes;
}

} // namespace

CLPORT_DEFINE_JSON_ENUM(Tone, "pass", "fail", "incomplete")

Verdict verdict_on(const Results& results, const std::vector<Entry>& entries) {
    Verdict verdict;
    for (const Check& check : results.checks)
        ++verdict.counts[grade_of(check)];
    const Extent faulty(results, Grade::fail, Grade::timeout);
    const Extent checked(results, Grade::fail, Grade::pass);
    verdict.kernels = kernel_counts(results);
    verdict.omissions = omissions_of(results);
    verdict.objections = objections(results, faulty, checked);
    if (verdict.objections.empty()) {
        verdict.tone = Tone::pass;
        verdict.sentence = success(checked, verdict.counts);
        if (const std::string left_out = omissions_in_brief(results, verdict.omissions); !left_out.empty())
            verdict.sentence += fmt::format(" Left out: {}.", left_out);
    } else {
        verdict.tone = faulty ? Tone::fail : Tone::incomplete;
        verdict.sentence = verdict.objections.front();
        verdict.objections.erase(verdict.objections.begin());
    }
    verdict.caveats = caveats(results, checked);
    verdict.causes = causes_of(results, entries);
    return verdict;
}

} // namespace clport
