#include "input/host_side.hpp"

namespace clport {

Strings host_side_keys() {
    return {"host"};
}

HostSide read_host_side(const TomlValue& entry) {
    HostSide host;
    for (const TomlValue& file : entry.list("host"))
        host.files.push_back(file.existing_path());
    return host;
}

} // namespace clport
