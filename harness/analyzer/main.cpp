#include "workers/serve.hpp"

int main() {
    clport::serve({});
}
