#include "tools/record/application.hpp"

#include "platform/installation.hpp"
#include "platform/processes/foreground.hpp"
#include "support/error.hpp"

namespace clport {
namespace {

/// The first layer is the nearest to the driver. There ours records what the driver is really given, and the user's
/// layers see none of its calls.
std::string layer_list() {
    const fs::path layer = installed_worker("libclport-record.so");
    if (!fs::exists(layer))
        throw InputError({layer.string()}, "the recording layer is missing from this installation");
    if (contains(layer.string(), ":"))
        throw InputError({layer.string()}, "OPENCL_LAYERS cannot name a path that holds a colon; move clport");
    const std::string others = environment("OPENCL_LAYERS");
    return layer.string() + (others.empty() ? "" : ":" + others);
}

} // namespace

int run_application(const Strings& command, const Capture& capture) {
    return run_in_foreground(
        {command, {{"OPENCL_LAYERS", layer_list()}, {capture_variable, capture.folder().string()}}});
}

} // namespace clport
