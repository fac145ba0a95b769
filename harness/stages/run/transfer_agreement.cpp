#include "stages/run/transfer_agreement.hpp"

#include "support/hash.hpp"
#include "values/compare.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

/// A kernel that picks one of two results by chance repeats both ways' this often once in a million times.
constexpr int confirmations = 10;

} // namespace

TransferAgreement::TransferAgreement(const BoundCase& bound, const PreparedProgram& program, Workbench& bench)
    : bound_(bound), program_(program), bench_(bench) {
    for (const BoundExpectation& expectation : bound.expectations) {
        if (!expectation.stated->is_unordered)
            outputs_.push_back(expectation);
    }
    for (std::size_t index = 0; bound.expectations.empty() && index < bound.variables.size(); ++index) {
        if (const Variable& variable = bound.variables[index]; variable.is_whole_buffer() && variable.is_written)
            outputs_.push_back({.variable = index, .type = variable.type, .count = variable.count()});
    }
}

ConstBytes TransferAgreement::bytes_of(const BoundExpectation& output, const CaseRun& run) const {
    return run.slice_of(bound_, output, run.checkpoints.back());
}

Strings TransferAgreement::digests_of(const CaseRun& run) const {
    Strings digests;
    for (const BoundExpectation& output : outputs_) {
        const ConstBytes bytes = bytes_of(output, run);
        digests.push_back(hash_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    }
    return digests;
}

void TransferAgreement::note(TransferWay way, const CaseRun& run) {
    digests_[way] = digests_of(run);
}

CaseRun TransferAgreement::launch(TransferWay way) const {
    return run_case(bound_, program_, {.transfer = way}, bench_);
}

bool TransferAgreement::are_steady(TransferWay first, TransferWay other) const {
    for (int round = 0; round < confirmations; ++round) {
        for (const TransferWay way : {first, other}) {
            if (digests_of(launch(way)) != digests_.at(way))
                return false;
        }
    }
    return true;
}

std::vector<Finding> TransferAgreement::disagreements(TransferWay first, TransferWay other) const {
    if (digests_.at(first) == digests_.at(other) || !are_steady(first, other))
        return {};
    const CaseRun expected = launch(first);
    const CaseRun got = launch(other);
    std::vector<Finding> findings;
    for (const BoundExpectation& output : outputs_) {
        // By value, since padding and the bits of a NaN may differ.
        const OutputReport report =
            compare(numbers_in(bytes_of(output, got), output.type), numbers_in(bytes_of(output, expected), output.type),
                    output.type, {.tolerance = {.abs = 0}, .first_index = output.first})
                .report;
        if (!report.first)
            continue;
        const Variable& variable = bound_.variables[output.variable];
        findings.push_back(
            {.rule = "wrong-result",
             .place = output.stated != nullptr ? output.stated->place : variable.place,
             .message =
                 fmt::format("the transfers disagree in {0} of {1} elements of '{2}'; the first is {2}[{3}]{4} = "
                             "{5} with '{6}', and {7} with '{8}'",
                             report.wrong, report.count, variable.name, report.first->index, report.first->component,
                             report.first->got, name_of(other), report.first->expected, name_of(first)),
             .hint = "the kernel may read outside a buffer, or memory that it did not set; try --device oclgrind"});
    }
    return findings;
}

} // namespace clport
