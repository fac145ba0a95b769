#include "backends/opencl/build.hpp"
#include "backends/opencl/describe.hpp"
#include "backends/opencl/language_probe.hpp"
#include "backends/opencl/run/run.hpp"
#include "ipc/serve.hpp"
#include "model/json.hpp"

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
