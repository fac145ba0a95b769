#include "engine/plan/selection.hpp"

#include "model/rules.hpp"
#include "support/hash.hpp"

namespace clport {
namespace {

void refuse_unknown(const Plan& plan, const Strings& wanted) {
    Strings ids;
    for (const PlannedJob& job : plan.jobs)
        ids.push_back(job.check.id);
    for (const std::string& id : wanted) {
        if (!contains(ids, id))
            throw InputError(unknown_name("check", id, ids) + " 'clport list' shows the ids");
    }
}

/// Whether the job's stage can raise a rule that its program is expected to.
bool may_meet_expectation(const Job& job) {
    return std::ranges::any_of(job.program->expected_rules, [&](const std::string& rule) {
        return contains(rule_facts(rule).stages, job.check.stage);
    });
}

} // namespace

void keep_shard(Plan& plan, Shard shard) {
    std::string ids;
    std::map<std::string, int> turns;
    for (const PlannedJob& job : plan.jobs) {
        ids += job.check.id + "\n";
        turns.try_emplace(job.program->sources.back(), turns.size());
    }
    std::erase_if(plan.jobs, [&](const PlannedJob& job) {
        return turns.at(job.program->sources.back()) % shard.count != shard.index - 1;
    });
    shard.plan = hash_of(ids);
    plan.shard = shard;
}

void keep_only(Plan& plan, const Strings& wanted) {
    // An id may well be one of a device that is absent, which has an exit status of its own.
    if (plan.devices.absent.empty())
        refuse_unknown(plan, wanted);
    // A known-bad program fails only if none of its checks raises the rule.
    std::set<std::size_t> known_bad;
    for (PlannedJob& job : plan.jobs) {
        job.is_witness = !contains(wanted, job.check.id);
        if (!job.is_witness && may_meet_expectation(job))
            known_bad.insert(job.subject);
    }
    std::erase_if(plan.jobs, [&](const PlannedJob& job) {
        return job.is_witness && !(known_bad.contains(job.subject) && may_meet_expectation(job));
    });
}

} // namespace clport
