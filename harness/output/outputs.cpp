#include "output/outputs.hpp"

#include "model/json.hpp"

namespace clport {

void check_outputs(const OutputFiles& files) {
    if (!files.results.empty())
        require_writable(files.results);
}

void write_outputs(const Results& results, const OutputFiles& files) {
    if (!files.results.empty())
        write_atomically(files.results, json_text(results) + "\n");
}

} // namespace clport
