#include "protocol/device_script.hpp"

#include "model/json.hpp"

namespace clport {

CLPORT_DEFINE_JSON_ENUM(TransferWay, "copy", "async", "copy-host-ptr", "use-host-ptr", "map")

const Strings& transfer_names() {
    return names_of_TransferWay;
}

void add_transfer(const std::string& name, const Place& place, Strings& ways) {
    if (name != "all" && !contains(transfer_names(), name))
        throw InputError(place, unknown_name("transfer", name, transfer_names()));
    for (const std::string& way : name == "all" ? transfer_names() : Strings{name})
        add_once(ways, way);
}

TransferWay transfer_named(const std::string& name) {
    return Json(name).get<TransferWay>();
}

CLPORT_DEFINE_JSON(ScriptBuffer, size, offset, parent, image, is_read_only)
CLPORT_DEFINE_JSON(ScriptArgument, kind, offset, size, buffer, sampler)
CLPORT_DEFINE_JSON(ScriptRead, buffer, offset)
CLPORT_DEFINE_JSON(ScriptLaunch, kernel, arguments, global, local, offset, times, rotate, reads)
CLPORT_DEFINE_JSON(DeviceScript, build, buffers, launches, transfer, repeats)
CLPORT_DEFINE_JSON(BufferByte, buffer, offset)
CLPORT_DEFINE_JSON(ScriptAnswer, build_error, build_log, unsupported, overruns, was_stopped, changes, simulator_log,
                   times, shares_host_memory)

} // namespace clport
