#include "analyzer/layout/layouts.hpp"
#include "analyzer/lint.hpp"
#include "analyzer/signatures.hpp"
#include "model/json.hpp"
#include "workers/serve.hpp"

int main() {
    using namespace clport;
    serve({
        {"lint", [](const Json& body, auto) -> Json { return lint(body.get<Compilation>()); }},
        {"signatures", [](const Json& body, auto) -> Json { return signatures(body.get<Compilation>()); }},
        {"kernel_structs", [](const Json& body, auto) -> Json { return kernel_structs(body.get<Compilation>()); }},
        {"host_structs", [](const Json& body, auto) -> Json { return host_structs(body.get<HostQuestion>()); }},
    });
}
