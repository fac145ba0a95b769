#pragma once

#include "stages/run/case_run.hpp"

namespace clport {

/// Compares what a case gives under its ways of moving data, since two results can meet one tolerance and still differ.
/// It looks at what the case expects in order, or at all that the kernels write where the case expects nothing.
class TransferAgreement {
public:
    TransferAgreement(const BoundCase& bound, const PreparedProgram& program, Workbench& bench);

    /// Keeps a digest of a run that read those buffers back, and had the first poison.
    void note(TransferWay way, const CaseRun& run);

    /// The outputs in which two noted ways differ. A kernel whose results vary under one way, as a sum of floats by
    /// atomics does, cannot be held to this: each way must first repeat its own result in several more runs.
    std::vector<Finding> disagreements(TransferWay first, TransferWay other) const;

private:
    ConstBytes bytes_of(const BoundExpectation& output, const CaseRun& run) const;
    Strings digests_of(const CaseRun& run) const;
    CaseRun launch(TransferWay way) const;
    bool are_steady(TransferWay first, TransferWay other) const;

    const BoundCase& bound_;
    const PreparedProgram& program_;
    Workbench& bench_;
    std::vector<BoundExpectation> outputs_;
    std::map<TransferWay, Strings> digests_;
};

} // namespace clport
