#include "analyzer/lint.hpp"
#include "model/json.hpp"
#include "workers/serve.hpp"

int main() {
    using namespace clport;
    serve({
        {"lint", [](const Json& body, auto) -> Json { return lint(body.get<Compilation>()); }},
    });
}
