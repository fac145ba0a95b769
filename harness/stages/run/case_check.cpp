#include "stages/run/case_check.hpp"

#include "stages/run/access_findings.hpp"
#include "stages/run/loop_limit.hpp"
#include "stages/run/output_judge.hpp"
#include "stages/run/transfer_agreement.hpp"
#include "support/hash.hpp"
#include "values/npy_file.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// A check's id as the name of a folder. The hash keeps apart the ids that differ only in what is replaced.
std::string folder_name(const std::string& id) {
    std::string name = id.substr(id.find(':') + 1);
    std::ranges::replace_if(
        name, [](char c) { return !is_identifier_character(c) && !contains(".-=@,", std::string(1, c)); }, '_');
    return fmt::format("{}-{:.6}", name.substr(name.size() - std::min<std::size_t>(name.size(), 200)), hash_of(id));
}

std::vector<TransferWay> ways_of(const Case& test_case, const Settings& settings) {
    std::vector<TransferWay> ways;
    for (const std::string& name : settings.transfers.empty() ? test_case.transfers : settings.transfers)
        ways.push_back(transfer_named(name));
    return ways.empty() ? std::vector{TransferWay::copy} : ways;
}

/// One case on one device.
class CaseCheck {
public:
    CaseCheck(const Job& job, const PreparedProgram& program, const BoundCase& bound, Workbench& bench, Check& check)
        : program_(program), bound_(bound), bench_(bench), check_(check),
          ways_(ways_of(*bound.stated, bench.settings())), judge_(job, program, bound, bench),
          agreement_(bound, program, bench) {}

    void run() {
        check_.run.emplace();
        for (const TransferWay way : ways_) {
            std::vector<Finding> findings = run_and_time(way);
            if (way != ways_.front()) {
                for (Finding& finding : findings) {
                    finding.message += fmt::format("; this is with the transfer '{}', and '{}' passes", name_of(way),
                                                   name_of(ways_.front()));
                }
                if (findings.empty())
                    findings = agreement_.disagreements(ways_.front(), way);
            }
            if (!findings.empty()) {
                // The kernel may have damaged the worker's heap.
                worker().retire();
                append(check_.findings, findings);
                return;
            }
        }
    }

private:
    Worker& worker() const { return bench_.device_worker(program_.device.driver); }

    CaseRun launch(const RunOptions& options) {
        CaseRun run = run_case(bound_, program_, options, bench_);
        if (!run.answer.build_error.empty())
            throw BuildRefused(run.answer.build_log);
        constexpr std::size_t kept = 16 << 10;
        check_.log = worker().output() + run.answer.simulator_log.substr(0, kept);
        return run;
    }

    /// The first run is alone under the timeout, so that repeats cannot turn a slow kernel into a failure.
    std::vector<Finding> run_and_time(TransferWay way) {
        std::vector<Finding> findings = run_with(way, 0);
        if (!findings.empty() || bench_.settings().repeats == 0)
            return findings;
        check_.run->times.pop_back();
        return run_with(way, static_cast<int>(bench_.settings().repeats));
    }

    std::vector<Finding> run_with(TransferWay way, int repeats) {
        const bool reads_all = bound_.stated->judge || !bench_.settings().save_outputs.empty() ||
                               (ways_.size() > 1 && bound_.expectations.empty());
        RunOptions options{way, repeats, Poison::first, reads_all};
        std::optional<CaseRun> run = launch(options);
        std::vector<Finding> findings = access_findings(bound_, program_, *run);
        if (run->answer.was_stopped)
            return findings;
        record(*run);
        if (ways_.size() > 1)
            agreement_.note(way, *run);
        OutputJudge::Verdict verdict = judge_.judge(*run, options.poison);
        const bool passes = findings.empty() && verdict.findings.empty();
        const OutputJudge::Suspects suspects = passes ? judge_.suspects(*run, options.poison) : OutputJudge::Suspects();
        run.reset();
        if (!suspects.empty()) {
            options.repeats = 0;
            options.poison = Poison::second;
            run = launch(options);
            verdict = judge_.judge(*run, options.poison);
            if (verdict.findings.empty())
                judge_.convict(suspects, judge_.suspects(*run, options.poison), verdict);
        }
        if (findings.empty() && !verdict.findings.empty() && meets_loop_limit(bound_, program_, bench_))
            throw Skipped("the driver ends a work-item's loops after 65,535 iterations, and this kernel needs more");
        check_.run->outputs = std::move(verdict.reports);
        append(findings, verdict.findings);
        return findings;
    }

    void record(const CaseRun& run) {
        check_.run->times.push_back(run.answer.times);
        if (run.answer.shares_host_memory)
            check_.run->shares_host_memory = run.answer.shares_host_memory;
        if (const std::string& folder = bench_.settings().save_outputs; !folder.empty())
            save_outputs(run, fs::path(folder) / folder_name(check_.id));
    }

    void save_outputs(const CaseRun& run, const fs::path& folder) const {
        for (const auto& [name, index] : bound_.names) {
            const Variable& variable = bound_.variables[index];
            if (variable.role == Variable::Role::buffer && bound_.variables[bound_.whole_of(index)].is_written) {
                save_npy(folder / (replace_all(name, "/", "_") + ".npy"),
                         run.bytes_of(bound_, index, run.checkpoints.back()), variable.type);
            }
        }
    }

    const PreparedProgram& program_;
    const BoundCase& bound_;
    Workbench& bench_;
    Check& check_;
    std::vector<TransferWay> ways_;
    OutputJudge judge_;
    TransferAgreement agreement_;
};

} // namespace

void check_launches(const Job& job, const PreparedProgram& program, const BoundCase& bound, Workbench& bench,
                    Check& check) {
    CaseCheck(job, program, bound, bench, check).run();
}

} // namespace clport
