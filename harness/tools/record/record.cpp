#include "tools/record/record.hpp"

#include "capture/format/tally.hpp"
#include "platform/installation.hpp"
#include "platform/processes/process.hpp"
#include "tools/record/application.hpp"
#include "tools/record/recording.hpp"

#include <fmt/format.h>

namespace clport {
namespace {

constexpr double most_mebibytes = 1 << 20;

CaptureSettings settings_for(const RecordRequest& request, const Destination& destination) {
    CaptureSettings settings{
        .kernels = request.kernels,
        .excluded = request.excluded_kernels,
        .launches = request.programs_only ? 0 : request.launches,
        .keeps_smallest = request.keeps_smallest,
        .max_bytes = static_cast<std::uint64_t>(std::min(request.max_mebibytes, most_mebibytes) * (1 << 20))};
    if (const auto changes = read_changes(destination.folder())) {
        append(settings.excluded, changes->strings("exclude_kernels"));
        settings.keeps_smallest |= changes->find("smallest") && changes->at("smallest").boolean();
    }
    settings.keeps_smallest &= !request.programs_only;
    return settings;
}

std::string why_nothing(const Capture& capture, const Tally& tally) {
    if (!tally.layer_was_loaded())
        return "the recording layer was never loaded. Either the command made no OpenCL call, or its OpenCL loader has "
               "no layers (ocl-icd 2.3 has), or it cleared its environment";
    if (capture.programs().empty())
        return "the command used OpenCL, but built no program";
    return "no program's source could be kept";
}

} // namespace

RecordOutcome record(const RecordRequest& request) {
    Destination destination(request.folder);
    const ScratchFolder scratch;
    const Capture capture(scratch.path());
    capture.store(settings_for(request, destination));
    const Tally tally(capture);

    RecordOutcome outcome{.wait_status = run_application(request.command, capture)};
    // The capture was taken below the user's layers, so the replay goes without them.
    unset_environment("OPENCL_LAYERS");
    clean_up_on_signals();

    Recording recording(capture, request.command);
    outcome.has_project = recording.program_count() > 0;
    if (outcome.has_project) {
        recording.write(destination, tally);
        if (!request.no_replay)
            recording.replay(destination);
        outcome.summary = {fmt::format("recorded {}; check them with: clport check {}", recording.counts(),
                                       shell_quote(destination.name()))};
    } else {
        outcome.summary = {"nothing was recorded: " + why_nothing(capture, tally)};
    }
    append(outcome.summary, recording.notes());
    if (!tally.trouble().empty())
        outcome.summary.push_back("the recording may be incomplete: " + tally.trouble());
    if (outcome.wait_status != 0)
        outcome.summary.push_back("the command " + describe_end(outcome.wait_status));
    return outcome;
}

} // namespace clport
