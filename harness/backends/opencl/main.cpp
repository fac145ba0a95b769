#include "device/build.hpp"
#include "device/describe.hpp"
#include "device/language_probe.hpp"
#include "device/run/run.hpp"
#include "model/json.hpp"
#include "workers/serve.hpp"

int main() {
    using namespace clport;
    serve({
        {"loader", [](const Json&, auto) -> Json { return loader_path(); }},
        {"devices", [](const Json& body, auto) -> Json { return describe_devices(body.get<std::string>()); }},
        {"language", [](const Json& body, auto) -> Json { return probe_language(body.get<Device>()); }},
        {"build", [](const Json& body, auto) -> Json { return build_and_create_kernels(body.get<DeviceBuild>()); }},
        {"run", run_operation},
    });
}
